"""Nav2's stock parameters, changed only where a layout or a busy machine needs it."""

import json
import os
from pathlib import Path

import yaml
from ament_index_python import PackageNotFoundError, get_package_share_directory


def stock_file():
    """The file named by NAV2_PARAMS, or else nav2_bringup's; None without either."""
    if named := os.environ.get('NAV2_PARAMS'):
        return Path(named)
    try:
        return Path(get_package_share_directory('nav2_bringup'), 'params', 'nav2_params.yaml')
    except PackageNotFoundError:
        return None


def write_parameters(path, layout, servers, mask_file):
    tree = _adapted(yaml.safe_load(stock_file().read_text('utf-8')), layout)

    def of(node):
        return tree.setdefault(node, {}).setdefault('ros__parameters', {})

    if not layout.stock_timing:
        of('bt_navigator').update(default_server_timeout=1000, bt_loop_duration=50)
    # Bonds break on a busy machine.
    of('lifecycle_manager').update(autostart=True, node_names=list(servers), bond_timeout=0.0)
    for server in servers:
        of(server)['bond_heartbeat_period'] = 0.0
    of('map_server')['yaml_filename'] = str(layout.map_file)
    if mask_file:
        mask_topic = layout.topic('keepout_filter_mask')
        of('filter_mask_server').update(yaml_filename=str(mask_file), topic_name=mask_topic)
        of('costmap_filter_info_server').update(
            type=0, filter_info_topic=layout.topic('costmap_filter_info'), mask_topic=mask_topic
        )
    for name in ('local_costmap', 'global_costmap'):
        _fit_costmap(tree[name][name]['ros__parameters'], layout)
    if layout.datum:
        tree['global_costmap']['global_costmap']['ros__parameters'].update(
            rolling_window=True, width=50, height=50, resolution=0.1
        )
    rooted = {layout.topic(node): values for node, values in tree.items()}
    path.write_text(yaml.safe_dump(rooted))
    return path


def _adapted(value, layout):
    if isinstance(value, dict):
        return {key: _adapted(each, layout) for key, each in value.items() if key != 'use_sim_time'}
    return layout.topic(value[1:]) if value in ('/scan', '/odom') else value


def _fit_costmap(costmap, layout):
    costmap['robot_radius'] = layout.radius
    if layout.footprint:
        costmap['footprint'] = json.dumps(layout.footprint)
    if layout.datum:
        costmap['plugins'] = [each for each in costmap['plugins'] if each != 'static_layer']
    costmap.pop('filters', None)
    if layout.keepout:
        costmap['filters'] = ['keepout_filter']
        costmap['keepout_filter'] = {
            'plugin': 'nav2_costmap_2d::KeepoutFilter',
            'filter_info_topic': layout.topic('costmap_filter_info'),
        }
