"""The pages of a game that is played with no forum: each person's own table page, behind their private link.

`routes` takes the requests and `guard` checks them. `page` gathers what one person may see, with `asks` for what
waits on them, `feed` for the latest results and messages, and `copying` for the text that they paste on their forum.
"""

from webhook.hosted.routes import routes

__all__ = ["routes"]
