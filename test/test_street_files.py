"""OpenStreetMap files as editors, Overpass and broken downloads leave them."""

import bz2
import gzip
import re
import zlib
from contextlib import suppress
from xml.etree import ElementTree

import osmium
import pytest
from cities import ROAD, load_city, named
from hypothesis import assume, given
from hypothesis import strategies as st
from places import DATUM

from nav_language import FileError, NavLanguageError, load_world
from nav_language.world import gathering, osm_xml

SHOP = [(20, 10), (40, 10), (40, 30), (20, 10)]
WAYS = [
    ([(0, 0), (50, 0), (100, 0)], named('Yrjönkatu')),
    ([(50, -60), (50, 0), (50, 60)], ROAD),
    (SHOP, {'shop': 'bakery'}),
    ([(60, 10), (90, 10), (90, 40)], {}),
    ([(60, 10), (60, 40), (90, 40)], {}),
]
PARK = ([3, 4], {'type': 'multipolygon', 'leisure': 'park'})


@pytest.fixture(scope='module')
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp('files')
    load_city(folder, WAYS, {(50, 60): {'barrier': 'stile'}}, [PARK])
    return folder


@pytest.fixture(scope='module')
def clean(folder):
    return (folder / 'map.osm').read_text('utf-8')


@pytest.fixture(scope='module')
def read(folder):
    """What a file of some content gives, in terms that no order or id changes."""

    def facts(content, name='other.osm'):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        world = load_world(folder / name, datum=DATUM)
        graph = world.ground
        poses = zip(graph.points.round(2).tolist(), graph.junction, graph.closure, strict=True)
        return sorted(poses), sorted((e.label, e.centre.round().tolist()) for e in world.landmarks)

    return facts


def as_pbf(folder, xml):
    (folder / 'source.osm').write_text(xml, 'utf-8')
    (folder / 'made.osm.pbf').unlink(missing_ok=True)
    writer = osmium.SimpleWriter(str(folder / 'made.osm.pbf'))

    class Copier(osmium.SimpleHandler):
        def node(self, node):
            writer.add_node(node)

        def way(self, way):
            writer.add_way(way)

        def relation(self, relation):
            writer.add_relation(relation)

    Copier().apply_file(str(folder / 'source.osm'))
    writer.close()
    return (folder / 'made.osm.pbf').read_bytes()


def with_more(xml, elements):
    return xml.replace('</osm>', f'{elements}</osm>')


def negated(xml):
    return re.sub(r'\b(id|ref)="', r'\1="-', xml)


def shuffled(xml, random):
    root = ElementTree.fromstring(xml)
    root[:] = random.sample(list(root), len(root))
    return ElementTree.tostring(root, 'unicode')


@pytest.mark.parametrize(
    ('name', 'save'),
    [
        ('MAP.OSM', lambda xml: xml.encode('utf-8-sig')),
        ('map.xml', lambda xml: xml.encode('utf-16')),
        ('a.osm', lambda xml: f'<?xml version="1.0" encoding="cp1252"?>{xml}'.encode('cp1252')),
        ('interpreter', lambda xml: '\r\n<?xml version="1.0"?>' + xml.replace('><', '>\r\n<')),
        ('A.OSM.GZ', lambda xml: gzip.compress(xml.encode())),
        ('a.osm.bz2', lambda xml: bz2.compress(xml.encode())),
        ('unpacked by the browser.osm.gz', str),
    ],
)
def test_the_way_of_saving_changes_nothing(read, clean, name, save):
    assert read(save(clean), name) == read(clean)


@given(st.randoms(use_true_random=True), st.booleans())
def test_order_and_the_sign_of_ids_change_nothing(read, clean, random, new):
    assert read(shuffled(negated(clean) if new else clean, random)) == read(clean)


def test_an_unsorted_pbf_in_capitals_is_read(read, clean, folder):
    root = ElementTree.fromstring(clean)
    root[:] = root[::-1]
    assert read(as_pbf(folder, ElementTree.tostring(root, 'unicode')), 'A.OSM.PBF') == read(clean)


@pytest.mark.parametrize('mark', ['action="delete"', 'visible="false"'])
def test_what_was_deleted_is_gone(read, clean, mark):
    shortcut = f'<way id="90" {mark}><nd ref="1"/><nd ref="4"/><tag k="highway" v="road"/></way>'
    cafe = f'<node id="90" {mark} lat="52" lon="5"><tag k="amenity" v="cafe"/></node>'
    assert read(with_more(clean, shortcut + cafe)) == read(clean)


def test_a_barrier_off_the_streets_closes_none(read, clean):
    stiles = (
        f'<node id="{number}" lat="52.01" lon="5"><tag k="barrier" v="stile"/></node>'
        for number in range(14, 40)
    )
    assert read(with_more(clean, ''.join(stiles))) == read(clean)


def test_overpass_may_repeat_objects_without_their_tags(read, clean):
    bare = re.sub(r'<tag [^>]*>|</?osm[^>]*>', '', clean)
    notes = '<note>Data from OpenStreetMap</note><meta osm_base="2024"/>'
    assert read(with_more(clean, notes + bare)) == read(clean)


def test_overpass_may_draw_ways_and_members_in_place(read, clean):
    root = ElementTree.fromstring(clean)
    nodes = {node.get('id'): node for node in root.findall('node')}
    for reference in root.iter('nd'):
        reference.attrib |= {key: nodes[reference.get('ref')].get(key) for key in ('lat', 'lon')}
    for member in root.iter('member'):
        for each in root.find(f'way[@id="{member.get("ref")}"]'):
            ElementTree.SubElement(member, 'nd', lat=each.get('lat'), lon=each.get('lon'))
    root[:] = [each for each in root if each.find('tag') is not None]
    assert read(ElementTree.tostring(root, 'unicode')) == read(clean)


def test_overpass_may_give_only_a_centre(read, clean):
    centre = f'<center lat="{DATUM[0]}" lon="{DATUM[1]}"/><nd ref="91"/><tag k="name" v="Kiosk"/>'
    assert ('Kiosk', [0, 0]) in read(with_more(clean, f'<way id="90">{centre}</way>'))[1]


@pytest.mark.parametrize(
    ('spoil', 'cause'),
    [
        (lambda xml: '', 'empty'),
        (lambda xml: '<!DOCTYPE html><html><body>Too many requests<br></body></html>', 'web page'),
        (lambda xml: '<html><head><title>404</title></head></html>', 'web page'),
        (lambda xml: 'You requested too many nodes', 'begins .You requested too many'),
        (lambda xml: b'PK\x03\x04', 'zip'),
        (lambda xml: '<osmChange/>', 'osmChange'),
        (lambda xml: with_more(xml, '<remark> runtime error: timed out </remark>'), 'timed out'),
        (lambda xml: re.sub('<node.*</node>', '', xml), 'without their nodes'),
        (lambda xml: xml.replace('lat="52.', 'lat="52,', 1), 'line 1: a latitude .*52,'),
        (lambda xml: xml.replace('lat="52.', 'lat="152.', 1), 'off the earth'),
        (lambda xml: xml.replace('ref="1"', f'ref="{10**30}"'), 'no id'),
        (lambda xml: xml.encode('cp1252'), 'line 1: not well-formed'),
        (lambda xml: '<!DOCTYPE osm [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]>' + xml, 'entities'),
        (lambda xml: with_more(xml, '<a>' * 50), 'nested'),
    ],
)
def test_a_bad_file_gets_its_name_and_the_cause(read, clean, spoil, cause):
    with pytest.raises(FileError, match=f'other.osm: .*{cause}'):
        read(spoil(clean))


def test_forms_that_are_not_read_get_a_remedy(read, clean, folder):
    with pytest.raises(FileError, match='out:xml'):
        read('{"version": 0.6, "osm3s": {}, "elements": []}', 'export.json')
    with pytest.raises(FileError, match='renumber'):
        read(as_pbf(folder, negated(clean)))


@pytest.fixture(scope='module')
def forms(folder, clean):
    xml = clean.encode()
    return [xml, gzip.compress(xml), bz2.compress(xml), as_pbf(folder, clean)]


@given(st.integers(0, 3), st.floats(0.1, 0.98))
def test_a_download_that_was_cut_off_is_refused(read, forms, form, share):
    cut = int(share * len(forms[form]))
    assume(not forms[form][cut + 6 :].startswith(b'OSMData'))  # Between blocks, a PBF looks whole.
    with pytest.raises(FileError, match=r'cut off|no street'):
        read(forms[form][:cut])


@given(st.integers(0, 3), st.floats(0, 0.999), st.integers(1, 255))
def test_a_damaged_byte_raises_nothing_else(read, forms, form, share, flip):
    content = bytearray(forms[form])
    content[int(share * len(content))] ^= flip
    with suppress(FileError):
        read(bytes(content))


def test_xml_is_unpacked_only_up_to_the_limit(read, clean, monkeypatch):
    monkeypatch.setattr(osm_xml, 'MAX_XML_BYTES', 10_000)
    with pytest.raises(FileError, match='limit of 10,000'):
        read(gzip.compress(with_more(clean, ' ' * 10_000).encode()))


def test_a_pbf_that_unpacks_past_the_limit_is_refused_unread(read, forms):
    packed = zlib.compress(b'nonsense')
    block = b'\x10\x80\x80\x80\x0f\x1a' + bytes([len(packed)]) + packed  # It claims 31 MB.
    header = b'\n\x07OSMData\x18' + bytes([len(block)])
    with pytest.raises(FileError, match='unpacks to over'):
        read(forms[3] + 40 * (len(header).to_bytes(4, 'big') + header + block))


def test_too_many_nodes_are_refused(read, clean, monkeypatch):
    monkeypatch.setattr(gathering, 'MAX_NODES', 5)
    with pytest.raises(FileError, match='limit of 5 nodes'):
        read(clean)


def test_a_datum_on_the_far_side_of_the_earth_is_refused(tmp_path, clean):
    (tmp_path / 'a.osm').write_text(
        clean.replace('lat="52', 'lat="0').replace('"51.9', '"0.0'), 'utf-8'
    )
    with pytest.raises(NavLanguageError, match='datum'):
        load_world(tmp_path / 'a.osm', datum=(0, 95))
