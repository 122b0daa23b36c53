"""Every key of pmcx and pmcxcl, by what becomes of it."""

import difflib
from collections.abc import Iterable

from mcsim.errors import InputError

# These pass to the importer, at this place in MCX's JSON.
PLACES = {
    "vol": "Domain.VolumeFile",
    "shapes": "Shapes",
    "prop": "Domain.Media",
    "polprop": "Domain.MieScatter",
    "unitinmm": "Domain.LengthUnit",
    "steps": "Domain.Step",
    "issrcfrom0": "Domain.OriginType",
    "invcdf": "Domain.InverseCDF",
    "isreflect": "Session.DoMismatch",
    "isspecular": "Session.DoSpecular",
    "voidtime": "Session.VoidTime",
    "bc": "Session.BCFlags",
    "tstart": "Forward.T0",
    "tend": "Forward.T1",
    "tstep": "Forward.Dt",
    "srctype": "Optode.Source.Type",
    "srcpos": "Optode.Source.Pos",
    "srcdir": "Optode.Source.Dir",
    "srcparam1": "Optode.Source.Param1",
    "srcparam2": "Optode.Source.Param2",
    "srcpattern": "Optode.Source.Pattern",
    "angleinvcdf": "Optode.Source.AngleInverseCDF",
    "lambda": "Optode.Source.WaveLength",
    "srciquv": "Optode.Source.IQUV",
    "detpos": "Optode.Detector",
}

# These choose what is run and returned. The last two are mcsim's own.
CONTROLS = {
    *("nphoton", "respin", "seed", "srcid", "srcnum", "outputtype", "omega", "isnormalized"),
    *("issave2pt", "issaveref", "issavedet", "savedetflag", "issaveexit", "ismomentum"),
    *("issaveseed", "maxdetphoton", "detphotons", "replaydet", "detdir", "dumpmask"),
    *("gscatter", "debuglevel", "gpuid", "backend", "threads"),
}

# These change no expected value.
HARMLESS = {
    # MCX's use of its hardware. Cedalion passes on its own `cuda`.
    *("autopilot", "nthread", "nblocksize", "workload", "maxgate", "sradius", "crop0", "crop1"),
    *("isatomic", "optlevel", "compileropt", "cuda"),
    # Its logs.
    *("session", "flog", "printnum", "lang", "isgpuinfo"),
    # Its roulette, and the steps in which it looks for the tissue.
    *("minenergy", "maxvoidstep"),
    # Its kernel no longer reads these.
    *("isref3", "isrefint", "faststep"),
    # These act only with trajectories, which are refused.
    *("istrajstokes", "maxjumpdebug"),
}

REFUSED = {
    "kernelfile": "there is no OpenCL kernel to replace",
    "internalsrc": "this is not supported; a source in the tissue needs no such key",
}


def refuse_others(names: Iterable[str]) -> None:
    """Raises for the keys that would otherwise be ignored, all in one message."""
    known = {*PLACES, *CONTROLS, *HARMLESS}
    faults = []
    for name in (each for each in names if each not in known):
        near = difflib.get_close_matches(str(name).lower(), sorted(known), n=1, cutoff=0.75)
        advice = f"; did you mean '{near[0]}'?" if near else ""
        faults.append(f"{name}: {REFUSED.get(name, 'pmcx has no such key' + advice)}")
    if faults:
        raise InputError("\n".join(faults))
