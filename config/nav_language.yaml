# Every parameter, with its default. Each node takes the ones that it knows.
/**:
  ros__parameters:
    # All nodes
    autostart: true           # Configure and activate without a lifecycle manager
    speech_topics: [speech]   # Transcripts; the message type is detected
    wake_word: ''             # Spoken directions must begin with it; a stop never needs it
    map_frame: map
    base_frame: base_link
    pose_topic: ''            # Instead of TF: PoseStamped, PoseWithCovarianceStamped or Odometry
    robot_radius: 0.2         # Metres, unless Nav2's footprint is wider
    map_file: ''              # Instead of the map topic: a map.yaml or an OpenStreetMap file
    landmarks_file: ''        # By default beside map_file, or ~/.ros/nav_language/landmarks.yaml
    datum: ''                 # OpenStreetMap: 'LAT,LON' of the map frame's origin; x is east
    heartbeat_timeout: 1.5    # Seconds of silence from the other node that end a drive

    # Interpreter
    system: ''                # Instead of the robot's own: sarsa, policy-gradient, cga, cgae or cgaew
    model_file: ''            # Instead of the shipped model
    min_confidence: 0.75      # Below this the robot asks
    answer_timeout: 30.0      # Seconds for which a question stays open
    pause_timeout: 300.0      # Seconds for which a stopped route can be resumed
    confirm: false            # Read every route back, and drive only after a "yes"
    keepout_topic: keepout_filter_mask
    click_topic: clicked_point  # RViz's Publish Point, which shows a place to name
    fix_topic: gps/fix        # NavSatFix, which places a street map that has no datum

    # Navigator
    mode: waypoints           # Or actions, to drive by TURN and WALK
    arrival_tolerance: 0.6    # Metres; stopping farther from a goal is a failure
    stall_timeout: 45.0       # Seconds without headway that end a drive
    walk_speed: 0.25          # Metres a second for exact moves and WALK actions on Nav2

    # Embedded robot
    start: ''                 # 'X,Y,YAW', or outdoors 'LAT,LON,BEARING'
    speed: 0.5                # Metres a second
