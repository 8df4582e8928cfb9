"""Other people's figures. Nothing here was measured by lfnets."""

# Table I of Yoon et al. 2017: PSNR min, mean, max, then SSIM min, mean, max.
YOON: dict[str, dict[str, tuple[float, ...]]] = {
    "buddha": {
        "bilinear": (33.57, 33.66, 33.78, 0.9036, 0.9151, 0.9242),
        "bicubic": (34.22, 34.63, 35.14, 0.9251, 0.9334, 0.9466),
        "mitra": (29.29, 30.26, 31.33, 0.7795, 0.7994, 0.8190),
        "wanner": (24.43, 29.69, 36.97, 0.7662, 0.8691, 0.9670),
        "yoon2015-as": (36.78, 36.86, 36.94, 0.9571, 0.9580, 0.9589),
        "yoon2015-sa": (36.71, 36.84, 36.92, 0.9549, 0.9558, 0.9565),
        "lfcnn": (36.25, 36.95, 37.35, 0.9579, 0.9623, 0.9657),
    },
    "mona": {
        "bilinear": (34.14, 34.25, 34.32, 0.9242, 0.9291, 0.9320),
        "bicubic": (34.10, 34.20, 34.25, 0.9484, 0.9496, 0.9512),
        "mitra": (29.59, 30.28, 30.94, 0.7993, 0.8171, 0.8354),
        "wanner": (25.40, 30.76, 37.60, 0.8542, 0.9324, 0.9862),
        "yoon2015-as": (37.31, 37.40, 37.48, 0.9667, 0.9669, 0.9671),
        "yoon2015-sa": (37.46, 37.56, 37.64, 0.9637, 0.9640, 0.9644),
        "lfcnn": (37.03, 37.99, 38.53, 0.9833, 0.9863, 0.9878),
    },
}
YOON["monasroom"] = YOON["mona"]  # its name in the data set

HCI_2013 = (
    "the HCI 2013 data set (Wanner, Meister and Goldluecke, 'Datasets and benchmarks for densely "
    "sampled 4D light fields')"
)
_BASIC_LFSR = "Published means over BasicLFSR's five test sets, in dB"
SPATIAL = {
    2: f"{_BASIC_LFSR}: bicubic 32.34, LFSSR 37.50, DistgSSR 38.94, EPIT 39.39, SkimLFSR 40.17.",
    4: f"{_BASIC_LFSR}: bicubic 27.72, DistgSSR 32.12, EPIT 32.42, SkimLFSR 33.06.",
}
ANGULAR = "Published mean over five HCI 2013 scenes: DistgASR, 42.18 dB."

HCI_2016 = "the HCI 4D Light Field Benchmark's (Honauer et al. 2016)"
DEPTH = (
    "Published means over HCI 2016's 8 scenes with truth: EPINET 3.6, OACC-Net 2.61, "
    "OccCasNet 1.73. Mun and Ho's Table I is of Lytro scenes, at a threshold that it does not give."
)
NYU = {
    "Eigen and Fergus 2015": {
        "rel": 0.158,
        "rms": 0.641,
        "delta1": 0.769,
        "delta2": 0.950,
        "delta3": 0.988,
    }
}
NYU_NOTE = (
    "The official test pictures, within the usual crop. Mun and Ho's own Table II is not quoted: "
    "it has shares above 1."
)
