landmarks:
  - name: living room
    aliases: [lounge]
    kind: room
    polygon: [[0, 0], [7.5, 0], [7.5, 5], [0, 5]]
  - name: kitchen
    kind: room
    polygon: [[7.6, 0], [12, 0], [12, 5], [7.6, 5]]
  - name: bedroom
    kind: room
    polygon: [[0, 5.1], [4.7, 5.1], [4.7, 8], [0, 8]]
  - name: study
    aliases: [office]
    kind: room
    polygon: [[4.8, 5.1], [12, 5.1], [12, 8], [4.8, 8]]
  - name: sofa
    aliases: [couch]
    polygon: [[3.0, 1.9], [5.0, 1.9], [5.0, 2.8], [3.0, 2.8]]
  - name: TV
    aliases: [television]
    polygon: [[3.2, 0], [4.8, 0], [4.8, 0.35], [3.2, 0.35]]
    front: 1.57
  - name: plant
    polygon: [[0.2, 4.3], [0.7, 4.3], [0.7, 4.8], [0.2, 4.8]]
  - name: armchair
    polygon: [[6.5, 3.2], [7.3, 3.2], [7.3, 4.0], [6.5, 4.0]]
  - name: fridge
    aliases: [refrigerator]
    polygon: [[11.2, 2.9], [12, 2.9], [12, 3.7], [11.2, 3.7]]
    front: 3.14
  - name: stove
    aliases: [cooker]
    polygon: [[11.3, 1.0], [12, 1.0], [12, 1.8], [11.3, 1.8]]
    front: 3.14
  - name: sink
    polygon: [[9.4, 0], [10.6, 0], [10.6, 0.6], [9.4, 0.6]]
    front: 1.57
  - name: table
    polygon: [[8.8, 2.2], [9.8, 2.2], [9.8, 3.0], [8.8, 3.0]]
  - name: bed
    polygon: [[0, 6.2], [2.0, 6.2], [2.0, 7.8], [0, 7.8]]
  - name: wardrobe
    polygon: [[3.3, 7.4], [4.7, 7.4], [4.7, 8], [3.3, 8]]
    front: -1.57
  - name: desk
    polygon: [[9.8, 7.3], [11.6, 7.3], [11.6, 8], [9.8, 8]]
    front: -1.57
  - name: bookcase
    polygon: [[5.2, 7.6], [7.0, 7.6], [7.0, 8], [5.2, 8]]
    front: -1.57
  - name: chair
    polygon: [[8.8, 7.3], [9.3, 7.3], [9.3, 7.8], [8.8, 7.8]]
  - name: chair
    polygon: [[7.8, 4.3], [8.3, 4.3], [8.3, 4.8], [7.8, 4.8]]
  - name: front door
    kind: door
    polygon: [[-0.1, 2.1], [0, 2.1], [0, 3.1], [-0.1, 3.1]]
    front: 0.0
  - name: charging dock
    aliases: [charger]
    point: [0.8, 0.1]
    front: 1.57
