from glob import glob
from pathlib import Path

from setuptools import find_packages, setup

setup(
    name='nav_language',
    version='0.4.0',
    description='Follow spoken route directions with Nav2, indoors and outdoors, offline.',
    long_description=Path(__file__).with_name('README.md').read_text('utf-8'),
    long_description_content_type='text/markdown',
    license='Apache-2.0',
    python_requires='>=3.10',
    packages=find_packages(include=['nav_language', 'nav_language.*']),
    package_data={
        'nav_language': ['py.typed'],
        'nav_language.demo': ['*.yaml', '*.png'],
        'nav_language.indoor': ['weights.npz'],
        'nav_language.language': ['*.txt'],
        'nav_language.training.indoor': ['utterances/*.txt'],
        'nav_language.interpreter': ['weights.npz'],
        'nav_language.papers': ['weights/*.npz'],
        'nav_language.places': ['words.yaml'],
        'nav_language.simulation': ['*.sdf'],
        'nav_language.sketch': ['weights.npz'],
        'nav_language.training': ['phrases/*.txt', 'phrases/streets/*.txt'],
    },
    data_files=[
        ('share/ament_index/resource_index/packages', ['resource/nav_language']),
        ('share/nav_language', ['package.xml']),
        ('share/nav_language/launch', glob('launch/*.launch.py')),
        ('share/nav_language/config', glob('config/*.yaml') + glob('config/*.rviz')),
    ],
    install_requires=[
        'beautifulsoup4>=4.10',
        'defusedxml>=0.7',
        'filelock>=3.6',
        'matplotlib>=3.5',
        'numpy>=1.21,<3',
        'osmium>=3.2',
        'pillow>=9',
        'pyproj>=3.3',
        'pyyaml>=5.4',
        'ruamel.yaml>=0.17',
        'scipy>=1.8',
        'shapely>=1.8',
    ],
    extras_require={
        'train': ['huggingface_hub', 'safetensors', 'threadpoolctl', 'torch>=2.4', 'tqdm'],
        'test': ['hypothesis', 'pytest'],
    },
    entry_points={
        'console_scripts': [
            'nav-language = nav_language.cli.main:main',
            'interpreter_node = nav_language.ros.main:interpreter',
            'navigator_node = nav_language.ros.main:navigator',
            'embedded_navigator_node = nav_language.ros.main:embedded_navigator',
            'wait_for_simulation = nav_language.simulation.waiting:main',
        ],
    },
    zip_safe=False,
)
