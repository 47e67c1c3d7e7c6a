"""The parts of XenForo's replies that the adapter reads, under the API's own names.

A field that the key may not see is absent, so only what the referee can't do without is required.
"""

from typing import Annotated, Any, Generic, Self, TypeVar

from pydantic import AliasChoices, AliasPath, BaseModel, BeforeValidator, Field, model_validator

from forum_bridge.forums.protocol import Account, Place

Number = Annotated[int, Field(ge=0, lt=2**53)]
# PHP writes an empty map as [].
Map = Annotated[dict[str, Any], BeforeValidator(lambda value: value or {})]


def nested(first: str, *others: str) -> AliasChoices:
    """A field inside others, as JSON nests it or as a PHP form names it: `data[Thread][node_id]`."""
    return AliasChoices(AliasPath(first, *others), first + "".join(f"[{name}]" for name in others))


class UserRow(BaseModel):
    user_id: Number
    username: str = ""
    is_admin: bool = False
    user_state: str = "valid"
    can_converse: bool | None = None

    @property
    def account(self) -> Account:
        # `is_staff` is only a badge, and `is_moderator` is also true of someone who moderates one unrelated sub-forum.
        return Account(str(self.user_id), self.username, staff=self.is_admin)


class ThreadRow(BaseModel):
    thread_id: Number
    node_id: Number
    title: str
    user_id: Number = 0
    view_url: str = ""
    discussion_open: bool = True
    discussion_state: str = "visible"
    discussion_type: str = "discussion"
    can_reply: bool | None = None
    last_id: Number = Field(alias="last_post_id")
    last_date: Number = Field(alias="last_post_date")

    @property
    def place(self) -> Place:
        return Place("thread", str(self.thread_id))

    @property
    def gone(self) -> bool:
        """Whether it was deleted (a moderator's key still lists it), or is a redirect left by a move or a merge."""
        return self.discussion_state == "deleted" or self.discussion_type == "redirect"


class ConversationRow(BaseModel):
    conversation_id: Number
    title: str
    user_id: Number = 0
    start_date: Number
    recipients: Map
    recipient_count: Annotated[int, Field(ge=0, le=100_000)]
    last_id: Number = Field(alias="last_message_id")
    last_date: Number = Field(alias="last_message_date")

    @property
    def place(self) -> Place:
        return Place("conversation", str(self.conversation_id))


Listed = TypeVar("Listed", bound=ThreadRow | ConversationRow)


class AttachmentRow(BaseModel):
    id: Number = Field(alias="attachment_id")
    filename: str = "Attachment"
    size: Number | None = Field(None, alias="file_size")


class PostRow(BaseModel):
    """A post, or a message in a conversation."""

    id: Number = Field(validation_alias=AliasChoices("post_id", "message_id"))
    date: Number = Field(validation_alias=AliasChoices("post_date", "message_date"))
    user_id: Number
    username: str = ""
    User: UserRow | None = None
    message: str = ""
    message_state: str = "visible"
    last_edit_date: Number = 0
    Attachments: list[AttachmentRow] | None = None
    view_url: str = ""

    @model_validator(mode="after")
    def _has_text(self) -> Self:
        # If a missing text were read as empty, it would look like an edit that removed every tag.
        if self.message_state == "visible" and "message" not in self.model_fields_set:
            raise ValueError("a visible post has no text")
        return self


class Page(BaseModel):
    last_page: Number = Field(validation_alias=AliasPath("pagination", "last_page"))
    total: Number = Field(0, validation_alias=AliasPath("pagination", "total"))


class Posts(Page):
    rows: list[PostRow] = Field(validation_alias=AliasChoices("posts", "messages"))
    # Articles and questions show their first post and their answer apart from the rest.
    pinned_post: PostRow | None = None
    highlighted_posts: list[PostRow] | None = None


class Listing(Page, Generic[Listed]):
    """A page of threads or of conversations."""

    rows: list[Listed] = Field(validation_alias=AliasChoices("threads", "conversations"))
    sticky: list[Listed] | None = None


class FoundUser(BaseModel):
    exact: UserRow | None


class Written(BaseModel):
    """A post, message or conversation that was just sent. It has few fields, so that no other can fail a send."""

    date: Number = Field(validation_alias=AliasChoices("post_date", "message_date", "start_date"))
    place_id: Number = Field(validation_alias=AliasChoices("thread_id", "conversation_id"))
    message_state: str = "visible"


class Error(BaseModel):
    code: str
    params: Any = None


class Errors(BaseModel):
    errors: list[Error] = Field(min_length=1)
