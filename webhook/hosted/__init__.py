"""The pages of a game that is played with no forum: each person's own table page, behind their private link.

`routes` takes the requests and `guard` checks who sent them. `page` gathers what one person may see: `asks` has the
forms for what they must answer, `feed` the latest results and messages, and `copying` the text to paste on a forum.
"""

from webhook.hosted.routes import routes

__all__ = ["routes"]
