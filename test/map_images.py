"""A map's image in every form that it is saved in, and its `map.yaml`."""

import io
import struct
import zlib

import numpy as np
from PIL import Image

META = {
    'image': 'map.png',
    'resolution': '0.05',
    'origin': '[-1, 2, 0]',
    'negate': '0',
    'free_thresh': '0.196',
    'occupied_thresh': '0.65',
}
_COLOUR_TYPES = {1: 0, 2: 4, 3: 2, 4: 6}


def write_map(folder, image, /, **changes):
    """`image` is an array or the bytes of a file; a change to None leaves a line out."""
    meta = {key: value for key, value in (META | changes).items() if value is not None}
    (folder / 'map.png').write_bytes(image if isinstance(image, bytes) else png(image))
    (folder / 'map.yaml').write_text(''.join(f'{key}: {value}\n' for key, value in meta.items()))
    return folder / 'map.yaml'


def png(samples, depth=8, *, size=None, **chunks):
    """Pillow writes only some of the depths and colour types."""
    samples = np.atleast_3d(samples).astype(int)
    height, width, channels = samples.shape
    bits = samples[..., None] >> np.arange(depth)[::-1] & 1
    rows = np.packbits(bits.reshape(height, -1), axis=1)
    colour_type = 3 if 'PLTE' in chunks else _COLOUR_TYPES[channels]
    chunks = {
        'IHDR': struct.pack('>IIBB3x', *(size or (width, height)), depth, colour_type),
        **chunks,
        'IDAT': zlib.compress(np.pad(rows, ((0, 0), (1, 0))).tobytes()),
        'IEND': b'',
    }
    bodies = [name.encode() + content for name, content in chunks.items()]
    return b'\x89PNG\r\n\x1a\n' + b''.join(
        struct.pack('>I', len(body) - 4) + body + struct.pack('>I', zlib.crc32(body))
        for body in bodies
    )


def pgm(samples, most=255, *, plain=False):
    header = f'P{2 if plain else 5}\n# CREATOR: GIMP\n{samples.shape[1]} {len(samples)}\n{most}\n'
    if plain:
        return (header + '\n'.join(map(str, samples.ravel())) + '\n').replace('\n', '\r\n').encode()
    return header.encode() + samples.astype('>u2' if most > 255 else 'u1').tobytes()


def saved(samples, form):
    Image.fromarray(samples.astype(np.uint8)).save(stream := io.BytesIO(), form)
    return stream.getvalue()


def lossless_forms(grey):
    """Files that all hold the same opaque greys."""
    grey = grey.astype(int)
    full = np.full_like(grey, 255)
    layers = {'grey': [grey], 'la': [grey, full], 'rgb': [grey] * 3, 'rgba': [grey] * 3 + [full]}
    return {
        **{
            f'png {name} {depth}': png(np.dstack(channels) * scale, depth)
            for name, channels in layers.items()
            for depth, scale in ((8, 1), (16, 257))
        },
        'png palette': png(255 - grey, PLTE=bytes(np.arange(256)[::-1].repeat(3).tolist())),
        'png gamma': png(grey, gAMA=struct.pack('>I', 100_000)),
        **{
            f'pgm {most} {"plain" * plain}': pgm(grey * (most // 255), most, plain=plain)
            for most in (255, 65535)
            for plain in (False, True)
        },
        **{form: saved(grey, form) for form in ('BMP', 'GIF', 'TIFF')},
    }
