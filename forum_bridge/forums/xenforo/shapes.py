"""The parts of XenForo's replies that the adapter reads, under the API's own names.

A field that the key may not see is absent, so only what the referee can't do without is required.
"""

from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, Field, model_validator

Number = Annotated[int, Field(ge=0, lt=2**53)]
# PHP writes an empty map as [].
Map = Annotated[dict[str, Any], BeforeValidator(lambda value: value or {})]


class UserRow(BaseModel):
    user_id: Number
    username: str = ""
    is_admin: bool = False


class ThreadRow(BaseModel):
    thread_id: Number
    node_id: Number
    title: str
    user_id: Number = 0
    view_url: str = ""
    discussion_open: bool = True
    discussion_state: str = "visible"
    discussion_type: str = "discussion"
    last_post_id: Number
    last_post_date: Number

    @property
    def gone(self) -> bool:
        """A moderator's key sees deleted threads, and a move or a merge can leave a redirect behind."""
        return self.discussion_state == "deleted" or self.discussion_type == "redirect"


class ConversationRow(BaseModel):
    conversation_id: Number
    title: str
    user_id: Number = 0
    start_date: Number
    recipients: Map
    recipient_count: Annotated[int, Field(ge=0, le=100_000)]
    last_message_id: Number
    last_message_date: Number


class AttachmentRow(BaseModel):
    attachment_id: Number
    filename: str = "Attachment"
    file_size: Number | None = None


class PostRow(BaseModel):
    id: Number = Field(alias="post_id")
    date: Number = Field(alias="post_date")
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


class MessageRow(PostRow):
    id: Number = Field(alias="message_id")
    date: Number = Field(alias="message_date")


class Pagination(BaseModel):
    last_page: Number
    total: Number = 0


class Page(BaseModel):
    pagination: Pagination


class Posts(Page):
    posts: list[PostRow]
    # Articles and questions show their first post and their answer apart from the rest.
    pinned_post: PostRow | None = None
    highlighted_posts: list[PostRow] | None = None


class Messages(Page):
    messages: list[MessageRow]


class Threads(Page):
    threads: list[ThreadRow]
    sticky: list[ThreadRow] | None = None


class Conversations(Page):
    conversations: list[ConversationRow]


class Me(BaseModel):
    me: UserRow


class OneUser(BaseModel):
    user: UserRow


class FoundUser(BaseModel):
    exact: UserRow | None


class OneThread(BaseModel):
    thread: ThreadRow


class OneConversation(BaseModel):
    conversation: ConversationRow


class PostStub(BaseModel):
    thread_id: Number
    post_date: Number
    message_state: str = "visible"


class OnePost(BaseModel):
    post: PostStub


class MessageStub(BaseModel):
    message_date: Number


class NewMessage(BaseModel):
    message: MessageStub


class ConversationStub(BaseModel):
    conversation_id: Number
    start_date: Number


class NewConversation(BaseModel):
    conversation: ConversationStub


class Error(BaseModel):
    code: str
    params: Any = None


class Errors(BaseModel):
    errors: list[Error] = Field(min_length=1)
