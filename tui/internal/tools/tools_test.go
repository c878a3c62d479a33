//go:build unix

package tools

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"mergelog/model"
	"mergelog/model/config"
	"mergelog/model/repository"
	"mergelog/tui/internal/screen"
)

// Unlike os.Exit, syscall.Exit skips the race detector's one-second wait.
func TestMain(m *testing.M) { syscall.Exit(m.Run()) }

type checkout struct {
	repository.Repository
	dir string
}

func (c checkout) Pager() string    { return `sed s/^/git:/ >"$SAID"` }
func (c checkout) Editor() string   { return `f() { echo "$@"; cat "$2"; } >"$SAID"; f` }
func (c checkout) WorkTree() string { return c.dir }

// run returns what a program wrote to $SAID.
func run(t *testing.T, program screen.Exec) string {
	t.Helper()
	t.Setenv("SAID", filepath.Join(t.TempDir(), "said"))
	if err := program(); err != nil {
		t.Fatal(err)
	}
	said, _ := os.ReadFile(os.Getenv("SAID"))
	return string(said)
}

func TestThePagerIsTheSettingOrElseGits(t *testing.T) {
	for setting, want := range map[string]string{"": "git:+a\n", `head -n 1 >"$SAID"`: "+a\n"} {
		env := screen.Env{Repositories: repository.Single(checkout{}), Results: &screen.Results{}, Settings: &config.Settings{Pager: setting}}
		got := run(t, Page(env, func(w io.Writer) (err error) {
			// A pager that leaves early must not be waited on for ever.
			for _, err = io.WriteString(w, "+a\n"); err == nil && setting != ""; {
				_, err = io.WriteString(w, "+b\n")
			}
			return err
		}))
		if got != want {
			t.Errorf("%q: got %q", setting, got)
		}
	}
}

func TestTheEditorGetsTheLineWhereItIsNow(t *testing.T) {
	const name, then = "-a $(b).go", "x\n}\ny\n}\n"
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, name), []byte("new\nnew\n"+then), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", t.TempDir())
	open := func(path string) string {
		return run(t, Edit(screen.Env{Repositories: repository.Single(checkout{dir: dir}), Results: &screen.Results{}}, model.Place{Path: path, Line: 4}, func() (string, error) { return then, nil }))
	}
	if got := open(name); !strings.HasPrefix(got, "+6 "+filepath.Join(dir, name)+"\n") {
		t.Errorf("got %q", got)
	}
	for _, path := range []string{"gone.go", "../" + filepath.Base(dir) + "/" + name} {
		if got := open(path); !strings.HasPrefix(got, "+4 ") || !strings.HasSuffix(got, filepath.Base(path)+"\n"+then) {
			t.Errorf("%s: got %q, want a copy", path, got)
		}
	}
}

func TestACopyOutlivesTheEditorsCommandByADay(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	env := screen.Env{Repositories: repository.Single(checkout{}), Results: &screen.Results{}}
	open := func() string {
		return strings.Fields(run(t, Edit(env, model.Place{Path: "gone.go"}, func() (string, error) { return "x\n", nil })))[1]
	}
	old, recent := open(), open()
	longAgo := time.Now().AddDate(0, 0, -2)
	if err := os.Chtimes(filepath.Dir(old), longAgo, longAgo); err != nil {
		t.Fatal(err)
	}
	open()
	_, errOld := os.Stat(old)
	if _, err := os.Stat(recent); err != nil || errOld == nil {
		t.Errorf("the recent copy: %v; the old one: %v", err, errOld)
	}
}

func TestCtrlCInAProgramIsNoFailure(t *testing.T) {
	for line, fails := range map[string]bool{`kill -INT $$; true`: false, `sh -c 'kill -INT $$'`: false, "false": true} {
		if err := runToEnd(command(line)); (err != nil) != fails {
			t.Errorf("%s: got %v", line, err)
		}
	}
}

func TestTheShellAndItsToolsAreFoundBesideGit(t *testing.T) {
	root := t.TempDir()
	for name, script := range map[string]string{"cmd/git": "", "usr/bin/sh": `exec /bin/sh "$@"`, "usr/bin/vi": `echo "$@" >"$SAID"`} {
		file := filepath.Join(root, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, []byte("#!/bin/sh\n"+script), 0o700)); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", filepath.Join(root, "cmd"))
	if got := run(t, func() error { return edit("vi", "a.go", 3) }); got != "+3 a.go\n" {
		t.Errorf("got %q", got)
	}
	if got := programOf(`"C:\Program Files\VS Code\bin\Code.cmd" --wait`); got != "code" {
		t.Errorf("got %q", got)
	}
}
