from ifusion.study.pilot import run_pilot
from ifusion.study.results import roster
from ifusion.study.results.roster import RosterReader
from tests.studies import make_study


def test_people_appear_as_files_are_read_and_no_file_is_read_twice(tmp_path, monkeypatch):
    monkeypatch.setattr(roster, "_FIRST_SHOWN", 1)
    study, reader, sizes = make_study(tmp_path / "study", surfing__minutes=1), RosterReader(), []
    files = run_pilot(study, 5, folder := tmp_path / "returned")

    def read(**options):
        def note(done, total, so_far):
            sizes.append(so_far and len(so_far.people))

        sizes.clear()
        return reader.read(folder, study.folder / "researcher.key", tmp_path / "data", progress=note, **options)

    assert len(read(include_pilot=True).people) == 5 and sizes == [1, 2, None, 4, None]
    people = read(include_pilot=True, exclude=["pilot-002"]).people
    assert [each.user for each in people if each.excluded] == ["pilot-002"] and sizes == []
    files[0].write_bytes(files[0].read_bytes()[:-9])
    again = read()
    assert (len(again.people), again.pilots, len(again.problems)) == (0, 4, 1)
