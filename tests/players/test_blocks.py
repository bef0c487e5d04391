from finalcard.accounts import erasure
from finalcard.players import blocks
from finalcard.players.models import Player


def test_a_block_parts_two_players_both_ways_until_it_is_lifted_or_one_is_erased(db):
    ada, grace, alan = everyone = [Player.objects.create(name="Guest").id for _ in range(3)]
    blocks.block(ada, grace)
    blocks.block(ada, grace)

    assert [blocks.kept_from(one, everyone) for one in everyone] == [{grace}, {ada}, set()]
    assert blocks.kept_from(ada, [alan]) == set()
    assert blocks.pairs_among(everyone) == {frozenset((ada, grace))}
    blocks.unblock(grace, ada)
    assert blocks.kept_from(grace, everyone) == {ada}
    blocks.unblock(ada, grace)
    blocks.block(ada, alan)
    erasure.erase(alan)
    assert not blocks.made_by(ada).exists()
