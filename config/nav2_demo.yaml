# Nav2 for the simulated robots: what is not given here keeps the default in Nav2's code.
amcl:
  ros__parameters:
    # The simulated wheels hardly slip.
    alpha1: 0.05
    alpha2: 0.05
    alpha3: 0.05
    alpha4: 0.05
    min_particles: 200
    max_particles: 800
    sigma_hit: 0.1
    update_min_d: 0.15

bt_navigator:
  ros__parameters:
    # On a busy computer, the default timeouts abort goals at random.
    default_server_timeout: 1000
    wait_for_service_timeout: 5000
    bt_loop_duration: 20
    error_code_names: [compute_path_error_code, follow_path_error_code]

planner_server:
  ros__parameters:
    planner_plugins: [GridBased]
    GridBased:
      plugin: nav2_navfn_planner::NavfnPlanner
      allow_unknown: false

controller_server:
  ros__parameters:
    controller_frequency: 20.0
    failure_tolerance: 0.3
    controller_plugins: [FollowPath]
    FollowPath:
      plugin: nav2_regulated_pure_pursuit_controller::RegulatedPurePursuitController
      desired_linear_vel: 0.5
      lookahead_dist: 0.5
      rotate_to_heading_angular_vel: 1.2
      use_cost_regulated_linear_velocity_scaling: false
      transform_tolerance: 0.5

behavior_server:
  ros__parameters:
    transform_tolerance: 0.5

velocity_smoother:
  ros__parameters:
    max_velocity: [0.5, 0.0, 2.0]
    min_velocity: [-0.5, 0.0, -2.0]

global_costmap:
  global_costmap:
    ros__parameters:
      global_frame: map
      robot_radius: 0.2
      track_unknown_space: true
      update_frequency: 2.0
      publish_frequency: 1.0
      always_send_full_costmap: true
      plugins: [static_layer, obstacle_layer, inflation_layer]
      static_layer:
        plugin: nav2_costmap_2d::StaticLayer
      obstacle_layer:
        plugin: nav2_costmap_2d::ObstacleLayer
        observation_sources: scan
        scan:
          topic: /scan
          data_type: LaserScan
          max_obstacle_height: 2.0
          clearing: true
          inf_is_valid: true
      inflation_layer:
        plugin: nav2_costmap_2d::InflationLayer
        inflation_radius: 0.7
        cost_scaling_factor: 3.0

local_costmap:
  local_costmap:
    ros__parameters:
      global_frame: odom
      robot_radius: 0.2
      rolling_window: true
      width: 3
      height: 3
      resolution: 0.05
      publish_frequency: 2.0
      always_send_full_costmap: true
      plugins: [obstacle_layer, inflation_layer]
      obstacle_layer:
        plugin: nav2_costmap_2d::ObstacleLayer
        observation_sources: scan
        scan:
          topic: /scan
          data_type: LaserScan
          max_obstacle_height: 2.0
          clearing: true
          inf_is_valid: true
      inflation_layer:
        plugin: nav2_costmap_2d::InflationLayer
        inflation_radius: 0.7
        cost_scaling_factor: 3.0

loopback_simulator:
  ros__parameters:
    update_duration: 0.02
    # It traces rays in Python; with its default scan the robot falls behind real time.
    scan_publish_dur: 0.2
    scan_angle_increment: 0.1047
    scan_range_max: 3.0
