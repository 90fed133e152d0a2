# What tells a place's name from a remark, and a room from a thing; model-written.

# The last words of names, by the kind of place. Any other name in language/synonyms.txt is an object.
room: >
  room annex annexe apartment archive atelier atrium attic auditorium backroom bakery balcony ballroom
  basement bathroom bedroom boardroom breakroom cabin cafe cafeteria canteen cellar chapel classroom
  cleanroom clinic cloakroom closet conservatory darkroom dayroom den dispensary dorm dormitory ensuite
  foyer gallery galley garage greenhouse gym gymnasium hall icu infirmary kitchen kitchenette lab
  laboratory larder laundry lavatory library lobby loft loo lounge lunchroom mailroom makerspace
  mortuary mudroom nursery office pantry parlor parlour pharmacy playroom porch postroom refectory
  restaurant restroom salon sauna scullery shed shop showroom snug staffroom stairwell stockroom store
  storeroom studio study suite sunroom surgery theater theatre toilet utility vault vestibule ward
  washroom wc workroom workshop
area: >
  area aisle alcove base bay carpet concourse corner corridor courtyard crossing deck department
  doormat entrance exit garden hallway home junction landing lane mat mezzanine nook passage patio
  platform ramp reception rug section space spot terrace veranda walkway warehouse wing yard zone
door: door doorway gate arch archway

# Last words that name no place: people, what is carried about, and figures of speech.
no_place: >
  answer attitude beginning bit business case catch cause challenge chance choice day deal difference
  dream drill effort end error fact fault finish fun future game goal idea issue job joke last lesson
  life limit line list lot luck matter mess mistake moment money morning name news night noise number
  one order part pit plan point price problem progress purpose question quits reason result risk
  route rule schedule secret situation smell sort sound speed spirit start stop story straw stuff style
  task test thank thing ticket time trick trouble truth turn version way weather week word work year
  destination direction position place location map road path robot alarm bell doorbell signal cue
  baby boss boy brother captain cat child client colleague customer dad daughter doctor dog driver
  employee father friend girl guest guy husband kid lady man manager mother mom mum neighbor neighbour
  nurse owner partner patient people person police postman receptionist sister son staff supervisor
  teacher team technician visitor wife woman worker
  bag book bottle breakfast coffee cup delivery dinner document drink envelope file food form garbage
  key laptop letter luggage lunch mail medication medicine package parcel phone photo post remote
  report rubbish sample specimen tea trash tray wallet waste water

# Words that no taught name has.
not_in_a_name: >
  a an the this that these those my your our his her their its it i you we he she they me us him them
  is are was were be been am do does did have has had will would can could should must not no dont
  isnt im ive id ill youre weve whats and or but so if because than then as of to for from with without
  at by about into onto via through past towards near beside behind between over under after before
  until in on off up down out where when what which who why how here there now again too also ever
  never always still just only very really quite yet already today tomorrow yesterday please thanks
  all any some every enough much more most less least such other another same next previous final
  go goes going come take bring move drive walk follow keep leave avoid wait turn face pass enter
  ahead straight forward said told mentioned meant
  wrong correct best worst better worse good bad great fine nice lovely perfect terrible awful stupid
  ridiculous damn bloody real whole usual favorite favourite famous biggest longest slowest messiest
  done finished ready sorted urgent broken empty full closed shut locked blocked gone clean ringing
