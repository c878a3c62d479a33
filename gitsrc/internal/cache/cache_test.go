package cache

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"mergelog/model"
)

// Unlike os.Exit, syscall.Exit skips the race detector's one-second wait.
func TestMain(m *testing.M) { syscall.Exit(m.Run()) }

// fill gives every exported field a value other than zero, so that a field
// which is added to the model and not to the codec fails the test.
func fill(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem())
	case reflect.Struct:
		for _, field := range v.Fields() {
			if field.CanSet() {
				fill(field)
			}
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			fill(v.Index(i))
		}
	case reflect.String:
		v.SetString("text")
	case reflect.Bool:
		v.SetBool(true)
	default:
		v.Set(reflect.ValueOf(1).Convert(v.Type()))
	}
}

func written(t *testing.T) (dir string, entry *Entry) {
	dir = filepath.Join(t.TempDir(), "new")
	fill(reflect.ValueOf(&entry).Elem())
	entry.Index.Merges[0].Body, entry.Index.Changed = "not in the message", [][]model.PathID{nil, {}, {300}}
	entry.Brief, entry.Index.Merges[1].Commits = false, model.DescendingIDs(100)[5:90]
	if err := Write(dir, "repo", entry); err != nil {
		t.Fatal(err)
	}
	return dir, entry
}

// readWhole reads every section of what written wrote.
func readWhole(dir string) *Entry {
	var need Need
	fill(reflect.ValueOf(&need.Key).Elem())
	return Read(dir, "repo", need)
}

func TestEveryFieldComesBack(t *testing.T) {
	dir, want := written(t)
	got := readWhole(dir)
	if want.Messages = got.Messages; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
	if brief := Read(dir, "repo", Need{Key: want.Key, NoText: true}); !brief.Brief || !reflect.DeepEqual(brief.Index.Changed, want.Index.Changed) || brief.Index.Merges[0].Body != "" || !reflect.DeepEqual(brief.Index.Labels, want.Index.Labels) {
		t.Errorf("in brief, got %+v", brief.Index)
	}
	if brief := Read(dir, "repo", Need{want.Key, true, true}); brief.Index.Changed != nil || !reflect.DeepEqual(brief.Index.Labels, want.Index.Labels) {
		t.Errorf("without paths, got %+v", brief.Index)
	}
	if !reflect.DeepEqual(Read(dir, "repo", Need{Key{Rows: want.Key.Rows}, true, true}), want) {
		t.Error("an entry whose releases must be brought up to date lost a part")
	}
	want.Index.Merges = nil
	if !reflect.DeepEqual(Read(dir, "repo", Need{NoText: true, NoPaths: true}), want) {
		t.Error("an entry whose rows must be made again should lack only its merges")
	}
	if Read(dir, "another", Need{Key: want.Key}) != nil {
		t.Error("another repository was given the entry")
	}
	for _, name := range []string{dir, fileOf(dir, "repo")} {
		if info, err := os.Stat(name); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s: %v, %v", name, info.Mode(), err)
		}
	}
}

func TestADamagedFileIsNotUsed(t *testing.T) {
	dir, _ := written(t)
	for _, file := range []string{fileOf(dir, "repo"), segmentOf(dir, "repo")} {
		data, _ := os.ReadFile(file)
		for at := range data {
			flipped := append([]byte{}, data...)
			flipped[at] ^= 1
			for _, damaged := range [][]byte{flipped, data[:at]} {
				// Some file systems flush a file that is emptied and written again, but not a new one.
				if err := errors.Join(os.Remove(file), os.WriteFile(file, damaged, 0o600)); err != nil || readWhole(dir) != nil {
					t.Fatalf("damage at byte %d of %s went unnoticed: %v", at, file, err)
				}
			}
		}
		if err := os.WriteFile(file, data, 0o600); err != nil || len(data) == 0 || readWhole(dir) == nil {
			t.Fatalf("%s was not restored: %v", file, err)
		}
	}
}

func TestTheSegmentIsWrittenAgainOnlyWhenItIsFarBehind(t *testing.T) {
	dir := t.TempDir()
	entry := &Entry{Index: &model.Index{Graph: &model.Graph{}}}
	// add writes the entry with one more commit, reads it back, and returns the segment's size.
	add := func(size int) int {
		t.Helper()
		graph := entry.Index.Graph
		graph.Commits = append(graph.Commits, model.Commit{Message: strings.Repeat(strconv.Itoa(len(graph.Commits)), size)})
		if err := Write(dir, "repo", entry); err != nil {
			t.Fatal(err)
		}
		if entry = Read(dir, "repo", Need{}); entry == nil || !reflect.DeepEqual(entry.Index.Graph.Commits, graph.Commits) {
			t.Fatalf("the messages did not come back after one of %d bytes", size)
		}
		return entry.Messages.size
	}
	const large = 3 * chunkSize
	got := []int{add(8 * large), add(large), add(1)}
	if err := os.Remove(segmentOf(dir, "repo")); err != nil {
		t.Fatal(err)
	}
	if got, want := append(got, add(1)), []int{8 * large, 8 * large, 9*large + 1, 9*large + 2}; !slices.Equal(got, want) {
		t.Errorf("the segment's sizes were %v, want %v", got, want)
	}
}

func TestAnotherWritesSegmentIsNotUsed(t *testing.T) {
	dir, entry := written(t)
	entry.Index.Graph.Commits[0].Message = "else"
	if err := errors.Join(Write(dir, "other", entry), os.Rename(segmentOf(dir, "other"), segmentOf(dir, "repo"))); err != nil || readWhole(dir) != nil {
		t.Error("the index took another's messages:", err)
	}
}

func TestTheLeastRecentlyUsedGoFirst(t *testing.T) {
	dir := t.TempDir()
	for age, name := range []string{"new.index", "partial-1.index", "old.index", "oldest.messages", "not-ours"} {
		file, used := filepath.Join(dir, name), time.Now().Add(-2*time.Hour*time.Duration(age))
		if os.WriteFile(file, make([]byte, 10), 0o600) != nil || os.Chtimes(file, used, used) != nil {
			t.Fatal("cannot write", file)
		}
	}
	freed, err := prune(dir, 25)
	left, _ := os.ReadDir(dir)
	if err != nil || freed != 20 || len(left) != 3 || left[0].Name() != "new.index" || left[2].Name() != "old.index" {
		t.Errorf("freed %d, leaving %v: %v", freed, left, err)
	}
}

func TestAnotherBuildsFileIsNotUsed(t *testing.T) {
	dir, _ := written(t)
	own := header
	t.Cleanup(func() { header = own })
	// The header ends with the program's time.
	if header = own[:len(own)-2] + "x\n"; readWhole(dir) != nil {
		t.Error("another build's file was used")
	}
}

func TestAProgramThatIsReplacedWhileItRunsKeepsItsOwnHeader(t *testing.T) {
	program, _ := os.Executable()
	info, err := os.Stat(program)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Chtimes(program, time.Time{}, info.ModTime().Add(time.Second)); err != nil {
		t.Fatal(err)
	}
	dir, _ := written(t)
	own := header
	t.Cleanup(func() { header = own })
	if header, _ = programHeader(); readWhole(dir) != nil {
		t.Error("the new program trusts what the old one wrote")
	}
}

// FuzzSections skips the checksums, which would turn nearly every input away.
func FuzzSections(f *testing.F) {
	var entry *Entry
	fill(reflect.ValueOf(&entry).Elem())
	for i, layout := range sections {
		c := &codec{out: []byte{}, messages: []piece{{0, 1, ""}, {-1, 0, "text"}}}
		layout(c, entry)
		f.Add(uint8(i), string(c.out))
	}
	f.Fuzz(func(t *testing.T, section uint8, content string) {
		read := &Entry{Index: &model.Index{Graph: &model.Graph{}}}
		c := &codec{in: content}
		if sections[int(section)%len(sections)](c, read); !c.failed && len(c.bodies) > 0 && c.placeBodies(read.Index) {
			t.Error("bodies were placed in commits that are not there")
		}
		if _, err := decode(strings.NewReader(header+content), int64(len(header+content)), Need{}, func() Segment { return Segment{} }); err == nil {
			t.Error("a file without its checksums was used")
		}
	})
}
