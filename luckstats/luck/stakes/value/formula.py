from types import SimpleNamespace

import numpy as np

from luckstats.luck.stakes.value import later_drives as later
from luckstats.luck.stakes.value.features import FAVOURS
from luckstats.luck.stakes.value.squads import TRAITS


def D(p):
    return p - p[::-1]


def sat(n, k=1):
    return n / (n + k)


def prepare(F):
    """Weight-free terms."""
    f = SimpleNamespace(**F)
    holds = f.holds
    chases = holds[::-1]
    loose = 1 - holds - chases
    left = sat(f.to_act, 2) * 1.2
    pace = np.where(holds, f.pace, 6.5)
    run = f.run / (pace + 2)
    turns = f.turns_left + holds * run + (1 - holds) * np.minimum(left, 1)
    rest = 1 - np.minimum(left, 1)
    rt = lambda n: np.sqrt(n + 0.5)
    time = np.minimum(turns + 2, 8) / 8
    E = dict(
        holding=holds,
        holding_to_move=holds * left,
        loose_to_move=loose * left,
        chasing_to_move=chases * left,
        sack_now=f.sack_now,
        sack_next=f.sack_next * rest[::-1],
        sack_next_anyway=f.sack_next,
        pickup_now=f.pickup_now,
        pickup_next=f.pickup_next * (1 - f.pickup_now[::-1]),
        close=rt(f.close),
        loose_close=loose * rt(f.close),
        near=rt(f.near),
        loose_near=loose * rt(f.near),
        marking=chases * np.sqrt(f.marking),
        in_reach=rt(f.in_reach),
        loose_in_reach=loose * rt(f.in_reach),
        free_in_reach=rt(f.free_in_reach),
        goal_side=chases * rt(f.goal_side),
        loose_goal_side=loose * rt(f.goal_side),
        ready=sat(f.ready),
        prone=-f.prone,
        stunned=-f.stunned[0],
        to_act=f.to_act / 5,
        can_block=f.can_block / 3,
        blitz_left=f.blitz_left * (f.to_act > 0),
        wide=-holds * np.maximum(f.wide - 4, 0) / 3,
        reroll=np.sqrt(f.rerolls) * time,
        reroll_count=np.minimum(f.rerolls, turns + 1) / 3,
        **{"favour_" + n: f.favours[i] for i, n in enumerate(FAVOURS)},
    )
    T = dict(
        base=np.ones_like(holds),
        own_ball=holds,
        loose=loose,
        distance=-f.distance / 10,
        holding_distance=-holds * f.distance / 10,
        in_range=sat(f.in_range),
        time=np.log(turns + 0.01),
        score_next=np.sqrt(f.score_next),
        run_next=f.run_next * (1 - f.sack_now[::-1]),
        score_now=np.sqrt(f.score_now),
        pace=holds * (pace - 6.5),
        behind=np.sign(-D(f.score)) * (f.period[0] > 1),
    )
    f.E, f.T = list(E), list(T)
    f.Em = np.array([e[0] - e[1] for e in E.values()])
    f.Tm = np.array(list(T.values()))
    f.loose, f.chases, f.turns, f.left, f.time = loose, chases, turns, left, time
    f.needed = f.distance / (pace + 2)
    f.outlet = sat(f.in_range)
    f.outlet2 = sat(f.in_two)
    f.can = (f.turns_left > 0) & ((f.turns_left > 1) | (f.active > 0) | (f.any_range > 0))
    periods, f.which = np.unique(f.period.astype(int), axis=1, return_inverse=True)
    f.periods = [later.Period(*map(int, p)) for p in periods.T]
    f.lead = (f.score[0] - f.score[1]).astype(int)
    return f


def drive_chances(f, w):
    q = np.array([w["t_" + t] for t in TRAITS])
    f.q = q
    quality = np.tensordot(q, f.on_pitch[1:], 1)
    numbers = w["player"] * f.on_pitch[0] + w["quality"] * quality
    edge = np.array([w[n] for n in f.E]) @ f.Em
    own = np.tensordot([w[n] for n in f.T], f.Tm, 1)
    f.need = (
        f.needed * (1 - w["outlet"] * f.outlet - w["outlet2"] * f.outlet2)
        + f.loose * w["to_pick_up"]
        + f.chases * w["to_win_the_ball"]
    )
    lo = (
        own
        + np.array([edge, -edge])
        + D(numbers) * f.time
        - np.logaddexp(0, w["hurry"] * (w["margin"] - f.turns + f.need))
    )
    odds = f.can * np.exp(np.clip(lo, -50, 50))
    s = f.run_now + w["plays"] * (f.score_now - f.run_now)
    s = np.maximum(s, 0) ** (1 / (1 + w["helpers"] * sat(np.maximum(f.to_act - 1, 0), 2)))
    now = np.where(f.turns_left > 0, w["goes"] * s**2, s)
    now = np.where(f.holds * (f.distance == 0), 1, now)
    now = now * (1 - now[::-1] * (f.active))
    return now, (1 - now.sum(0)) * odds / (1 + odds.sum(0))


def outlooks(f, w, rows=slice(1)):
    now, lat = drive_chances(f, w)
    squad = f.fit + w["wakes_up"] * f.knocked_out
    unused = (1 - w["bench"]) * np.maximum(squad[0] - 11, 0)
    st = w["later_player"] * (squad[0] - unused) + w["later_quality"] * np.tensordot(
        f.q, squad[1:], 1
    ) * (1 - w["bench_quality"] * unused / np.maximum(squad[0], 1))
    st = st + w["later_reroll"] * np.sqrt(f.rerolls) * f.turns_left / (8 + 8 * (f.period[0] == 1))
    S = later.STRENGTHS
    at = np.clip((st[0] - st[1] - S[0]) / (S[1] - S[0]), 0, len(S) - 1.001)
    lo = at.astype(int)
    fr = at - lo
    tab = np.stack([later.outlooks(p, w)[rows] for p in f.periods], axis=1)

    def kick(n, receiver, lead):
        i = np.ravel_multi_index(
            (f.which, n, receiver, lead + later.MOST_LEAD, lo), tab.shape[1:], mode="clip"
        )
        flat = tab.reshape(len(tab), -1)
        return flat[:, i] * (1 - fr) + flat[:, i + 1] * fr

    tl = f.turns_left.astype(int)
    value = (1 - (now + lat).sum(0)) * kick(0, 0, f.lead)
    for side, sign in ((0, 1), (1, -1)):
        n = tl.sum(0)
        value += now[side] * kick(
            np.where(f.active[side], n, np.maximum(n - 1, 0)), 1 - side, f.lead + sign
        )
        behind = sign * f.lead < 0
        spare = np.clip(
            f.turns[side] - f.need[side] - w["slack"], 0, np.maximum(tl[side] - 1, 0)
        ) * np.where(behind, w["spare_behind"], w["spare_turns"])
        extra = np.clip(tl[1 - side] - tl[side] + 1 - f.active[side], 0, 1).astype(int)
        j = spare.astype(int)
        g = spare - j
        value += lat[side] * (
            (1 - g) * kick(2 * j + extra, 1 - side, f.lead + sign)
            + g * kick(2 * j + 2 + extra, 1 - side, f.lead + sign)
        )
    share = np.where(f.receives.sum(0), f.receives[0], 0.5)
    n = tl.sum(0)
    between = share * kick(n, 0, f.lead) + (1 - share) * kick(n, 1, f.lead)
    return np.where(f.in_play, value, between), now + lat
