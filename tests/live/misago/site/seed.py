"""Make the test forum's categories and accounts, and print the categories' ids. Runs in Misago's own environment.

games      open to guests; the referee may close threads
backstage  the same, but guests can't see it
queue      replies wait for a moderator
attic      the referee has a member's rights and no more

referee           the rights that an admin is asked to give it
mc, ana, ben, cy  members who are spared flood control and may delete their own posts
slow              a member as Misago makes one, under flood control
mod               a moderator everywhere
"""

import json
import os

import django

THREADS = "misago.threads.permissions.threads"
PRIVATE = "misago.threads.permissions.privatethreads"


def main():
    from django.contrib.auth import get_user_model
    from misago.acl.cache import clear_acl_cache
    from misago.acl.models import Role
    from misago.categories.models import Category, CategoryRole, RoleCategoryACL
    from misago.conf.cache import clear_settings_cache
    from misago.conf.models import Setting
    from misago.users.avatars import dynamic
    from misago.users.models import Rank

    games = Category.objects.get(slug="first-category")
    games.set_name("Games")
    games.save()
    categories = {"games": games}
    for name in ("backstage", "queue", "attic"):
        category = categories[name] = Category(name=name.title(), slug=name, require_replies_approval=name == "queue")
        category.insert_at(Category.objects.get(special_role="root_category"), position="last-child", save=True)
        for grant in RoleCategoryACL.objects.filter(category=games):
            if name != "backstage" or grant.role.special_role != "anonymous":
                RoleCategoryACL.objects.create(role=grant.role, category=category, category_role=grant.category_role)

    def role(name, everywhere, in_category, where):
        made = Role.objects.create(name=name, permissions={THREADS: {"can_omit_flood_protection": 1}, **everywhere})
        rights = CategoryRole.objects.create(name=name, permissions={THREADS: in_category})
        for key in where:
            RoleCategoryACL.objects.create(role=made, category=categories[key], category_role=rights)
        return made

    invites = {PRIVATE: {"can_add_everyone_to_private_threads": 1}}
    referee = role("Referee", invites, {"can_close_threads": 1}, ["games", "backstage", "queue"])
    player = role("Player", {}, {"can_hide_own_posts": 2}, categories)

    accounts = {"referee": [referee], "slow": []} | {name: [player] for name in ("mc", "ana", "ben", "cy", "mod")}
    for name, roles in accounts.items():
        rank = Rank.objects.get(slug="forum-team") if name == "mod" else None
        password = os.environ["LIVE_MISAGO_PASSWORD"]
        user = get_user_model().objects.create_user(name, f"{name}@example.com", password, rank=rank)
        user.roles.add(*roles)
        user.update_acl_key()
        dynamic.set_avatar(user)  # pages fail without one, and the usual way calls Gravatar
        user.save()

    for name, value in {"forum_name": "The Holding", "forum_address": os.environ["LIVE_MISAGO_URL"]}.items():
        Setting.objects.filter(setting=name).update(dry_value=value)
    clear_settings_cache()
    clear_acl_cache()
    print(json.dumps({name: category.pk for name, category in categories.items()}))


if __name__ == "__main__":
    django.setup()
    main()
