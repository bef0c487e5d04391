"""`play_all` in a tournament, against the real service."""

from concurrent.futures import ThreadPoolExecutor

from finalcard_client import Client


def test_play_all_says_that_it_is_ready_and_stays_between_matches(live):
    ada, bob = (Client.guest(live.url, name) for name in ("Ada", "Bob"))
    link = ada.create_tournament(ruleset="ono", matches=2)["url"]
    for entrant in (ada, bob):
        entrant.join_tournament(link, check_in=True)
    ada.start_tournament(link)

    with ada, bob, ThreadPoolExecutor(2) as threads:
        playing = [each.play_all(lambda view: view["legal"][0]) for each in (ada, bob)]
        assert [len(ended) for ended in threads.map(list, playing)] == [2, 2]
        assert bob.tournament(link)["status"] == "finished"
