package forge

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"mergelog/model"
)

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func TestOneStoreForEachHostAndRepository(t *testing.T) {
	owners := map[string]int{}
	for i, same := range [][]string{
		{"https://example.com/acme/kite", "git@example.com:Acme/Kite.git", "https://u:p@example.com:443/acme/kite/"},
		{"https://example.com:8443/acme/kite"}, {"https://example.org/acme/kite"}, {"https://example.com/acme_kite"}, {"https://example.com/../../kite"},
	} {
		for _, remote := range same {
			store, err := StoreFor("dir", remote)
			check(t, err)
			if owners[store.Path()] = i; len(owners) != i+1 || filepath.Dir(store.Path()) != "dir" {
				t.Errorf("%s is in %s", remote, store.Path())
			}
		}
	}
}

// A store of format 1 must open for good, so its bytes are spelt out here.
func TestFormat1(t *testing.T) {
	const value = `{"number":7,"title":"Mend","labels":["bug"],"commit":"0100000000000000000000000000000000000000","merged_at":9}` + "\nA\nbody\xe1\x8e\x15\xa1"
	want := model.Pull{Number: 7, Title: "Mend", Body: "A\nbody", Labels: []string{"bug"}, Commit: model.Hash{1}, MergedAt: 9}
	if got, err := decodePull([]byte(value)); err != nil || !reflect.DeepEqual(got, want) || string(encodePull(want)) != value {
		t.Errorf("got %+v, %v; it is now written as %q", got, err, encodePull(want))
	}
}

func TestAStoreIsPrivateAndSaysWhenItIsUnusable(t *testing.T) {
	store, err := StoreFor(t.TempDir()+"/mergelog", "https://example.com/acme/kite")
	check(t, err)
	if version, err := store.Version(); version != "" || err != nil {
		t.Errorf("before a sync: %q, %v", version, err)
	}
	if _, err := os.Stat(filepath.Dir(store.Path())); err == nil {
		t.Error("a reader made the folder")
	}
	records := []model.Pull{{Number: 1, Body: strings.Repeat("reel ", 9000)}}
	check(t, store.Put(records))
	for _, path := range []string{store.Path(), filepath.Dir(store.Path())} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s: %v, %v", path, info.Mode(), err)
		}
	}
	whole, err := os.ReadFile(store.Path())
	check(t, err)
	check(t, store.update(func(t tables) error { return t.meta.Put(formatKey, []byte("2")) }))
	newer, err := os.ReadFile(store.Path())
	check(t, err)
	page := os.Getpagesize()
	for name, c := range map[string]struct {
		data []byte
		want string
	}{
		"newer":   {newer, "a newer mergelog wrote it; upgrade"},
		"text":    {[]byte("not a store"), "damaged; run --sync-forget"},
		"cut":     {whole[:5*page], "damaged; run --sync-forget"},
		"zeroed":  {append(bytes.Clone(whole[:2*page]), make([]byte, len(whole))...), "damaged; run --sync-forget"},
		"altered": {bytes.Replace(whole, []byte("reel"), []byte("real"), 1), "damaged; run --sync-forget"},
	} {
		check(t, os.WriteFile(store.Path(), c.data, 0o600))
		if _, err := store.All(); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v", name, err)
		}
		if name != "altered" && store.Put(records) == nil {
			t.Errorf("%s: it was written to", name)
		}
		if size, err := store.Forget(); err != nil || size != int64(len(c.data)) {
			t.Errorf("%s: forgot %d bytes, %v", name, size, err)
		}
	}
	check(t, os.WriteFile(store.Path(), nil, 0o600))
	if all, err := store.All(); all != nil || err != nil || store.Put(records) != nil {
		t.Errorf("an empty file: %v, %v", all, err)
	}
}

func TestTextIsTidied(t *testing.T) {
	got := tidy(model.Pull{Title: " Mend\r\nit ", Body: "a\r\nb\rc", Labels: []string{"", "x\ny"}, URL: "javascript:alert(1)", Commits: -1})
	if want := (model.Pull{Title: "Mend it", Body: "a\nb\nc", Labels: []string{"x y"}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
	if body := tidy(model.Pull{Body: "a" + strings.Repeat("é", maxBody)}).Body; len(body) > maxBody+len(cutMark) || !strings.HasSuffix(body, "é"+cutMark) {
		t.Errorf("a long body has %d bytes", len(body))
	}
}
