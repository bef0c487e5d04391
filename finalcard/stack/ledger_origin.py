"""The ledger's next origin, in SQL, since `restore` needs it and runs without Django.

`finalcard/ledger/origins.py` describes it, and reads it.
"""

# An expression for an UPDATE of ledger_ledger. A leaf's last hash is that of the largest subtree
# that it completed, so the root is those of a few leaves, joined from the right.
NEXT_ORIGIN = r"""(
    WITH RECURSIVE ledger AS (
        SELECT coalesce(max(index) + 1, 0) AS size FROM ledger_leaf
    ), joined (rest, root) AS (
        SELECT size, NULL::bytea FROM ledger
        UNION ALL
        SELECT rest & (rest - 1), coalesce(sha256('\x01'::bytea || peak || root), peak)
        FROM joined JOIN ledger_leaf ON index = rest - 1,
            substring(hashes FROM length(hashes) - 31) peak
    )
    SELECT concat_ws(
        '/', 'finalcard', split_part(origin, '/', 2),
        to_char(now() AT TIME ZONE 'UTC', 'YYYYMMDD"T"HH24MISS"Z-"')
            || right(gen_random_uuid()::text, 12),
        'after', coalesce(nullif(split_part(origin, '/', 3), ''), split_part(origin, '/', 2)),
        size, encode(coalesce(root, sha256('')), 'hex')
    ) FROM ledger, joined ORDER BY rest LIMIT 1
)"""
