package gitdir

import (
	"strings"
	"testing"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/kevinburke/ssh_config"

	"mergelog/gitsrc/internal/gittest"
)

// Each of these tests is the reason for a piece written by hand. When one finds
// that the library has come right, use the library.

func TestTheLibraryOpensTheRepositoryAroundABareOne(t *testing.T) {
	outer := gittest.New(t)
	outer.Git("init", "--bare", "inner")
	ours, err := Find(outer.Path("inner"))
	if err != nil || ours.WorkTree != "" {
		t.Errorf("we found %+v, %v", ours, err)
	}
	theirs, err := git.PlainOpenWithOptions(outer.Path("inner"), &git.PlainOpenOptions{DetectDotGit: true})
	outer.Check(err)
	if _, err := theirs.Worktree(); err != nil {
		t.Error("go-git found the bare repository")
	}
}

func TestTheLibraryTakesAnEmptiedRefForAnOlderOne(t *testing.T) {
	r := gittest.New(t)
	r.Commit("Old")
	r.Git("pack-refs", "--all")
	r.Commit("New")
	r.Write(".git/refs/heads/main", "")
	ours, err := Layout{Git: r.Path(".git"), Common: r.Path(".git")}.refs(true)
	if err != nil || ours.Broken["refs/heads/main"] == "" {
		t.Errorf("we read %+v, %v", ours, err)
	}
	if _, err := filesystem.NewStorage(osfs.New(r.Path(".git")), cache.NewObjectLRUDefault()).Reference("refs/heads/main"); err != nil {
		t.Error("go-git noticed the damage")
	}
}

func TestTheLibraryLosesAHostAliasBesideAMatch(t *testing.T) {
	for _, match := range []string{`exec "test -e vpn"`, "originalhost lab", "user git"} {
		content := "Host work\nHostName github.com\nMatch " + match + "\nPort 2222\n"
		writeSSHConfig(t, content)
		if got := throughSSH("work:acme/kite", ""); got != "ssh://github.com/acme/kite" {
			t.Errorf("Match %s: we read %s", match, got)
		}
		if _, err := ssh_config.Decode(strings.NewReader(content)); err == nil {
			t.Errorf("Match %s: ssh_config read the file", match)
		}
	}
}
