package gitsrc_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"mergelog/gitsrc"
	"mergelog/gitsrc/internal/gittest"
)

func open(t testing.TB, dir string) *gitsrc.Repo {
	t.Helper()
	repo, err := gitsrc.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	return repo
}

func TestOnlyATrustedRepositoryNamesPrograms(t *testing.T) {
	gittest.Need(t, 38, "safe.bareRepository")
	checkout, bare := gittest.New(t), gittest.New(t, "--bare")
	checkout.Git("init", "--bare", "docs")
	embedded := checkout.At(checkout.Path("docs"))
	included := checkout.Path("included")
	checkout.Write("included", "[core]\neditor = theirs\n[pager]\ndiff = theirs\n", "sub/file", "")
	for _, r := range []*gittest.Repo{checkout, bare, embedded} {
		r.Git("config", "core.pager", "theirs")
		r.Git("config", "include.path", included)
	}
	const anotherOwner = "GIT_TEST_ASSUME_DIFFERENT_OWNER=1"
	for _, c := range []struct{ name, dir, safe, variable, want string }{
		{"the user's checkout", checkout.Path("sub"), "", "", "theirs"},
		{"its git directory", checkout.Path(".git"), "", "", "theirs"},
		{"the user's bare repository", bare.Dir, "", "", "theirs"},
		{"a bare repository that must be named", bare.Dir, "bareRepository = explicit", "", "mine"},
		{"one that is named", bare.Dir, "bareRepository = explicit", "GIT_DIR=" + bare.Dir, "theirs"},
		{"one among a clone's files", embedded.Dir, "", "", "mine"},
		{"a folder of that one", embedded.Path("refs"), "", "", "mine"},
		{"another user's checkout", checkout.Dir, "", anotherOwner, "mine"},
		{"one that is declared safe", checkout.Dir, "directory = *", anotherOwner, "theirs"},
	} {
		t.Run(c.name, func(t *testing.T) {
			home := checkout.At(t.TempDir())
			home.Write("config", "[core]\npager = mine\neditor = mine\n[safe]\n"+c.safe+"\n")
			t.Setenv("GIT_CONFIG_GLOBAL", home.Path("config"))
			if name, value, ok := strings.Cut(c.variable, "="); ok {
				t.Setenv(name, value)
			}
			repo := open(t, c.dir)
			if pager, editor := repo.Pager(), repo.Program("core.editor"); pager != c.want || editor != c.want {
				t.Errorf("the pager is %q and the editor %q, want %q", pager, editor, c.want)
			}
		})
	}
}

func TestAskingGitStartsNothingThatTheRepositoryNames(t *testing.T) {
	r, own := gittest.New(t), gittest.New(t)
	r.Commit("Start", "file", "x\n")
	trap := "touch " + own.Path("ran") + " #"
	for setting, value := range map[string]string{
		"core.fsmonitor": trap, "core.sshCommand": trap, "pager.rev-parse": trap, "pager.config": trap,
		"remote.origin.url": "none::x", "remote.origin.promisor": "true", "alias.remote-none": "!" + trap,
	} {
		r.Git("config", setting, value)
	}
	// This stands in for a git too old to know the variable.
	git, err := exec.LookPath("git")
	r.Check(err)
	own.Write("bin/git", "#!/bin/sh\nunset GIT_NO_LAZY_FETCH\nexec "+git+" \"$@\"\n")
	r.Check(os.Chmod(own.Path("bin/git"), 0o700))
	t.Setenv("PATH", own.Path("bin")+":"+os.Getenv("PATH"))

	repo := open(t, r.Dir)
	for _, revision := range []string{":file", strings.Repeat("1", 40) + "^{tree}"} {
		if _, err := repo.Resolve(revision); err == nil {
			t.Errorf("%s is no commit, but resolved", revision)
		}
		if _, err := os.Stat(own.Path("ran")); err == nil {
			t.Fatalf("resolving %s ran the repository's program", revision)
		}
	}
}

func TestRefsKeptElsewhere(t *testing.T) {
	r, linked := gittest.New(t), t.TempDir()+"/linked"
	r.Commit("Start")
	r.Git("worktree", "add", linked)
	r.Commit("Go on")
	heads := map[string]string{r.Dir: r.Git("rev-parse", "HEAD"), linked: r.Git("rev-parse", "HEAD~")}
	r.Write("store/HEAD", "ref: refs/heads/main\n", "store/worktrees/linked/HEAD", "ref: refs/heads/linked\n")
	r.Check(os.Rename(r.Path(".git/refs"), r.Path("store/refs")))
	const stub = "ref: refs/heads/.invalid\n"
	r.Write(".git/HEAD", stub, ".git/worktrees/linked/HEAD", stub, ".git/refs/heads", "kept elsewhere\n")
	keepIn := func(storage string) {
		r.Write(".git/config", "[core]\nrepositoryformatversion = 1\n[extensions]\nrefStorage = "+storage+"\r\n")
	}
	for _, storage := range []string{"files://" + r.Path("store"), `"files://../store" # moved`} {
		keepIn(storage)
		for dir, want := range heads {
			if got, err := open(t, dir).Resolve("HEAD"); err != nil || got.String() != want {
				t.Errorf("%s: HEAD of %s is %s, want %s: %v", storage, dir, got, want, err)
			}
		}
	}
	for storage, want := range map[string]string{"files://gone": "extensions.refStorage", "ledger://x": "their storage is ledger"} {
		keepIn(storage)
		if _, err := open(t, r.Dir).Resolve("HEAD"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", storage, err)
		}
	}
}
