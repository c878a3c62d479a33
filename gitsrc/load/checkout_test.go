package load

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mergelog/gitsrc"
	"mergelog/gitsrc/internal/gittest"
)

// A checkout makes some kind of clone of origin, and returns the directory to start in.
type checkout func(t *testing.T, origin *gittest.Repo) string

// after is a plain clone that some git commands, their words split at spaces, have run in.
func after(commands ...string) checkout {
	return func(_ *testing.T, origin *gittest.Repo) string {
		r := origin.Clone()
		for _, command := range commands {
			r.Git(strings.Fields(command)...)
		}
		return r.Dir
	}
}

// nested makes a directory inside another repository, which must not be the one that opens.
func nested(t *testing.T) string {
	outer := gittest.New(t)
	outer.Commit("The wrong repository (#99)")
	return outer.Path("inner")
}

// linked moves part of a clone elsewhere, and leaves a symbolic link.
func linked(part string) checkout {
	return func(t *testing.T, origin *gittest.Repo) string {
		r, moved := origin.At(nested(t)), filepath.Join(t.TempDir(), "moved")
		origin.Git("clone", "--no-local", ".", r.Dir)
		r.Check(errors.Join(os.Rename(r.Path(part), moved), os.Symlink(moved, r.Path(part))))
		return r.Dir
	}
}

func borrowing(t *testing.T, from *gittest.Repo) *gittest.Repo {
	r := from.At(t.TempDir())
	from.Git("clone", "--shared", ".", r.Dir)
	r.Git("branch", "release-1.0", "origin/release-1.0")
	relative, err := filepath.Rel(r.Path(".git/objects"), from.Path(".git/objects"))
	r.Check(err)
	r.Write(".git/objects/info/alternates", "# borrowed\n"+relative+"\n")
	return r
}

var checkouts = map[string]checkout{
	"plain clone":       after(),
	"loose objects":     func(_ *testing.T, origin *gittest.Repo) string { return origin.Dir },
	"subdirectory":      func(_ *testing.T, origin *gittest.Repo) string { return origin.Path("pkg/dome") },
	"inside .git":       func(_ *testing.T, origin *gittest.Repo) string { return origin.Path(".git/refs") },
	"detached HEAD":     after("switch --detach"),
	"sparse":            after("sparse-checkout set --no-cone /docs"),
	"after gc":          after("gc --aggressive --prune=now"),
	"negative refspec":  after("config --add remote.origin.fetch ^refs/heads/wip"),
	"rebase=merges":     after("config branch.main.rebase merges"),
	"merge=refs/pull":   after("config branch.main.merge refs/pull/1/head"),
	"odd tags":          after("tag v9.0 HEAD:docs/guide.md", "tag -m Tree v9.1 HEAD^{tree}"),
	"symlinked .git":    linked(".git"),
	"symlinked objects": linked(".git/objects"),
	"symlinked refs":    linked(".git/refs"),
	"symlinked tags": func(t *testing.T, _ *gittest.Repo) string {
		r, moved := project(t), t.TempDir()+"/tags"
		r.Check(errors.Join(os.Rename(r.Path(".git/refs/tags"), moved), os.Symlink(moved, r.Path(".git/refs/tags"))))
		return r.Dir
	},
	"HEAD as a link": func(t *testing.T, origin *gittest.Repo) string {
		r := origin.At(after("pack-refs --all")(t, origin))
		r.Check(errors.Join(os.Remove(r.Path(".git/HEAD")), os.Symlink("refs/heads/main", r.Path(".git/HEAD"))))
		return r.Dir
	},
	"version 1 index": after("-c pack.indexVersion=1 repack -adf"),
	"symlinked directory": func(t *testing.T, origin *gittest.Repo) string {
		link := nested(t)
		origin.Check(os.Symlink(origin.Path("pkg"), link))
		t.Chdir(link)
		return "."
	},
	"bare": func(t *testing.T, origin *gittest.Repo) string {
		dir := nested(t)
		origin.Git("clone", "--bare", ".", dir)
		return dir
	},
	"GIT_DIR": func(t *testing.T, origin *gittest.Repo) string {
		dir := filepath.Dir(nested(t))
		t.Setenv("GIT_DIR", origin.Path(".git"))
		return dir
	},
	"linked worktree": func(t *testing.T, origin *gittest.Repo) string {
		r, dir := origin.Clone(), nested(t)
		r.Git("switch", "release-1.0")
		r.Git("worktree", "add", dir, "main")
		return dir
	},
	"relative worktree": func(t *testing.T, origin *gittest.Repo) string {
		gittest.Need(t, 48, "a relative worktree")
		dir := nested(t)
		origin.Clone().Git("worktree", "add", "--relative-paths", "--detach", dir)
		return dir
	},
	"submodule": func(t *testing.T, origin *gittest.Repo) string {
		dir := nested(t)
		origin.At(filepath.Dir(dir)).Git("submodule", "add", origin.Dir, "inner")
		return dir
	},
	"relative and chained alternates": func(t *testing.T, origin *gittest.Repo) string {
		return borrowing(t, borrowing(t, origin)).Dir
	},
	"after maintenance": func(t *testing.T, _ *gittest.Repo) string {
		r := project(t)
		r.Git("maintenance", "run", "--task=loose-objects", "--task=commit-graph", "--task=pack-refs")
		r.Git("prune-packed")
		r.Read(".git/objects/pack/loose-*.pack")
		return r.Dir
	},
	"multi-pack": func(t *testing.T, _ *gittest.Repo) string {
		r := project(t)
		r.Pipe("v1.0.0\n", "pack-objects", "--revs", ".git/objects/pack/pack")
		r.Git("repack", "-d", "--write-midx")
		return r.Dir
	},
	"stray files among refs": func(_ *testing.T, origin *gittest.Repo) string {
		r := origin.Clone()
		r.Check(errors.Join(os.Symlink("..", r.Path(".git/refs/heads/up")), os.Symlink(".", r.Path(".git/refs/heads/here"))))
		r.Write(".git/refs/heads/x.lock", "", ".git/refs/.DS_Store", "\x00", ".git/refs/heads/main 2", "", ".git/objects/pack/pack-1.idx", "")
		return r.Dir
	},
	"reftable": func(t *testing.T, origin *gittest.Repo) string {
		gittest.Need(t, 45, "reftable refs")
		return origin.Clone("--ref-format=reftable").Dir
	},
}

func TestEveryKindOfCheckoutGivesTheSameRows(t *testing.T) {
	origin := project(t)
	for name, checkout := range checkouts {
		t.Run(name, func(t *testing.T) { expect(t, rows(load(t, checkout(t, origin), Options{})), projectRows) })
	}
}

func TestTheRemoteIsReadAsGitReadsIt(t *testing.T) {
	r := project(t)
	r.Git("remote", "add", "origin", "https://github.com/fork/orrery")
	r.Git("config", "include.path", "more")
	r.Write(".git/more", "\ufeff[remote \"upstream\"]\r\n\turl = gh:sky/orrery\r\n[url \"git@github.com:\"]\r\n\tinsteadOf = gh:\r\n")
	check := func(want string) {
		t.Helper()
		h := load(t, r.Dir, Options{})
		expect(t, h.Merges[h.Rows[0]].URL+strings.Join(h.Notices, ""), want+"/pull/3")
	}
	_, own := r.Read(".git/config")
	r.Write(".git/config", "[branch.main]\n\tremote = origin\n"+own)
	check("https://github.com/sky/orrery")
	t.Run("without git", func(t *testing.T) {
		t.Setenv("PATH", "")
		check("https://github.com/sky/orrery")
	})

	home := r.At(t.TempDir())
	t.Setenv("HOME", home.Dir)
	t.Setenv("GIT_CONFIG_GLOBAL", home.Path("config"))
	home.Write("config", "[includeIf \"onbranch:main\"]\npath = yes\n[includeIf \"onbranch:other\"]\npath = no\n",
		"yes", "[url \"work:moon/\"]\ninsteadOf = gh:sky/\n", "no", "[url \"work:wrong/o\"]\ninsteadOf = gh:sky/o\n",
		".ssh/config", "Host work\nHostName github.example.com\nPort 2222\n")
	check("https://github.example.com/moon/orrery")

	r.Write(".git/more", "")
	home.Write("config", "[url \"https://proxy.example.com/github.com/\"]\ninsteadOf = https://github.com/\n")
	check("https://github.com/fork/orrery")
	r.Write(".git/config", own+"[core]\nrepositoryformatversion = 1\n[extensions]\nfromTheFuture = true\n")
	check("https://github.com/fork/orrery")
}

func TestIncompleteClonesSayWhatIsMissing(t *testing.T) {
	t.Parallel()
	origin := project(t)
	for flag, want := range map[string][]string{
		"--depth=2":          {"#3 Close in rain [pkg/dome/rain.go] sig/node", "#2 Write a guide []", "git fetch --unshallow"},
		"--filter=blob:none": {"#1 Park the dome [pkg/dome/park.go]", "lacks the files' contents; `git diff ", "1 ownership file", "skipped .mergelog.yaml"},
		"--filter=tree:0":    {"#1 Park the dome []", "lacks this merge's trees; `git diff ", "git fetch --refetch"},
	} {
		r := origin.Clone(flag, "--no-checkout")
		repo, err := gitsrc.Open(r.Dir)
		r.Check(err)
		h := load(t, r.Dir, Options{})
		changed, err := diff(t, repo, h.Index, &h.Merges[h.Rows[0]])
		r.Check(err)
		expectIn(t, rows(h)+changed.Absent, want...)

		// The advice must work, also for a browser that is open.
		if _, advice, found := strings.Cut(changed.Absent, "`git "); found {
			r.Git(strings.Fields(advice[:strings.IndexByte(advice, '`')])...)
			changed, err = diff(t, repo, h.Index, &h.Merges[h.Rows[0]])
			r.Check(err)
			expectIn(t, changed.Files[0].Patch(), "+rain")
		}
	}
}

func TestAnEmptyRepositoryHasNoRows(t *testing.T) {
	expect(t, rows(load(t, gittest.New(t).Dir, Options{CacheDir: t.TempDir()})), "")
	r := project(t)
	r.Git("switch", "--orphan", "fresh")
	expect(t, rows(load(t, r.Dir, Options{})), "branch fresh has no commits; name another with -r, such as -r refs/heads/main")
}

func TestReplaceRefsAreIgnoredWithANotice(t *testing.T) {
	r := project(t)
	r.Git("replace", "--graft", "HEAD")
	expectIn(t, rows(load(t, r.Dir, Options{})), projectRows, "replace refs are ignored")
}

func TestRefusals(t *testing.T) {
	expectError(t, project(t, "--object-format=sha256").Dir, Options{}, "SHA-256")
	dir := t.TempDir()
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(dir))
	expectError(t, dir, Options{}, "not in a git repository", "-C DIR")
	expectError(t, dir+"/absent", Options{}, "not a directory")

	outer := project(t)
	outer.Write("moved/.git", "gitdir: ../gone\n", "broken/.git/HEAD", "ref: refs/heads/main\n")
	expectError(t, outer.Path("moved"), Options{}, "../gone, which does not exist")
	expectError(t, outer.Path("broken"), Options{}, "not a usable git directory")
}

func TestReftableWithoutGitSaysSo(t *testing.T) {
	gittest.Need(t, 45, "reftable refs")
	r := gittest.New(t, "--ref-format=reftable")
	t.Setenv("PATH", "")
	expectError(t, r.Dir, Options{}, "reftable", "not on PATH")
}
