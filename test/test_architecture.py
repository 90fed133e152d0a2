import ast
from pathlib import Path

import nav_language

PACKAGE = Path(nav_language.__file__).parent
LAYERS = (
    *('errors', 'files', 'model_file', 'world', 'importing', 'demo', 'language', 'route'),
    *('answer', 'driving', 'sketch', 'indoor', 'interpreter', 'output', 'checking', 'places'),
    *('dialogue', 'denormals', 'papers', 'training', 'ros', 'simulation', 'cli'),
)


def imports():
    for path in PACKAGE.rglob('*.py'):
        layer = path.relative_to(PACKAGE).parts[0].removesuffix('.py')
        for node in ast.walk(ast.parse(path.read_text('utf-8'))):
            if isinstance(node, ast.Import):
                yield from ((layer, alias.name.split('.')) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield layer, node.module.split('.')


def test_imports_run_one_way():
    for layer, module in imports():
        if layer in LAYERS and module[0] == 'nav_language' and module[1:]:
            assert LAYERS.index(module[1]) <= LAYERS.index(layer), (layer, module)


def test_ros_and_torch_stay_in_their_folders():
    assert {layer for layer, module in imports() if module[0] == 'rclpy'} == {'ros', 'simulation'}
    assert {layer for layer, module in imports() if module[0] == 'torch'} == {
        'denormals',
        'papers',
        'training',
    }
