from tests.live.misago.server import main

main()
