"""Other people's figures. Nothing here was measured by lfnets."""

# Table I of Yoon et al. 2017: PSNR min, mean, max, then SSIM min, mean, max.
YOON: dict[str, dict[str, tuple[float, ...]]] = {
    "buddha": {
        "bilinear": (33.57, 33.66, 33.78, 0.9036, 0.9151, 0.9242),
        "bicubic": (34.22, 34.63, 35.14, 0.9251, 0.9334, 0.9466),
        "lfcnn": (36.25, 36.95, 37.35, 0.9579, 0.9623, 0.9657),
    },
    "mona": {
        "bilinear": (34.14, 34.25, 34.32, 0.9242, 0.9291, 0.9320),
        "bicubic": (34.10, 34.20, 34.25, 0.9484, 0.9496, 0.9512),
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
