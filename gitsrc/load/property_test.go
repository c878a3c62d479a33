package load

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"mergelog/gitsrc"
	"mergelog/gitsrc/internal/gittest"
	"mergelog/model"
	"mergelog/model/config"
)

// changer makes random changes to a bare repository, through git fast-import.
type changer struct {
	*gittest.Repo
	random *rand.Rand
	// numbers counts the pull requests, and titles holds those on main.
	numbers int
	titles  []string
}

func (c *changer) pick(options ...string) string { return options[c.random.IntN(len(options))] }

// merge adds pull requests to a branch, starting from a revision if one is given.
func (c *changer) merge(branch, from string, count int) {
	var stream strings.Builder
	for range count {
		c.numbers++
		writer, part := c.pick("wren", "kite", "lark", fmt.Sprint("finch", c.numbers)), c.pick("dome", "mount", "relay", "Relay_Box", "relay-box")
		title := fmt.Sprint(c.pick("", "fix: ", "🐛 ", part+": "), "tune the ", part, " ", c.numbers)
		path, content := fmt.Sprint("pkg/", part, "/", c.random.IntN(4), ".go"), fmt.Sprintln(c.numbers)
		switch c.random.IntN(40) {
		case 0:
			path, content = "pkg/"+part+"/OWNERS", "labels: [sig/"+c.pick("node", "network")+"]\n"
		case 1:
			path, content = "CHANGELOG.md", fmt.Sprintf("## 1.0\n### Fixed\n- The %s holds. (#%d, @%s)\n", part, 1+c.random.IntN(c.numbers), writer)
		case 2:
			path, content = ".mailmap", "Wren Finch <wren@example.com> <"+c.pick("kite", "lark")+"@example.com>\n"
		case 3:
			title = `Revert "` + c.pick(append(c.titles, title)...) + `"`
		}
		if branch == "main" {
			c.titles = append(c.titles, title)
		} else {
			title = "[" + branch + "] " + c.pick(c.titles...)
		}
		message := fmt.Sprintf("%s (#%d)\n\n%s", title, c.numbers, c.pick("", "", "/sig node", "/sig networking", "/area relaybox", "Fixes #7",
			"Co-authored-by: Kite Heron <kite@example.com>", fmt.Sprint("Cherry pick of #", c.numbers+c.random.IntN(20)-10)))
		fmt.Fprintf(&stream, "commit refs/heads/%s\ncommitter %s <%[2]s@example.com> %d +0000\ndata %d\n%s\n", branch, writer, 1_600_000_000+c.numbers*60, len(message), message)
		if from != "" {
			fmt.Fprintf(&stream, "from %s^0\n", from)
		}
		fmt.Fprintf(&stream, "M 100644 inline %s\ndata %d\n%s\n", path, len(content), content)
		from = ""
	}
	c.Pipe(stream.String(), "fast-import", "--quiet", "--force")
}

func TestTheCacheNeverChangesTheResult(t *testing.T) {
	t.Parallel()
	c := &changer{Repo: gittest.New(t, "--bare"), random: rand.New(rand.NewPCG(1, 1))}
	// This many rows have a checkpoint, and so labels that are kept.
	c.merge("main", "", 1030)
	opts := Options{CacheDir: t.TempDir()}
	steps := map[string]func(){
		"pull":       func() { c.merge("main", "refs/heads/main", 1+c.random.IntN(6)) },
		"force-push": func() { c.merge("main", "refs/heads/main~3", 2) },
		"backport":   func() { c.merge(c.pick("release-1.0", "1.1.x", "topic"), "refs/heads/main~20", 3) },
		"tag": func() {
			c.Git("tag", "--force", c.pick("v1.0.0", "v1.1.0-rc.1", "api/v2.0.0"), c.pick("main", "main~9", "main~40"))
		},
		"stray tag": func() { c.merge("topic", "refs/heads/main~5", 1); c.Git("tag", "--force", "v0.9.1", "topic") },
		"untag":     func() { c.Git("update-ref", "-d", "refs/tags/"+c.pick("v1.0.0", "v0.9.1")) },
		"range":     func() { opts.Range = c.pick("", "main~7..main", "main~2") },
		"settings": func() {
			opts.Rules = []config.Rules{
				{}, {ReleaseTags: []string{"api/*"}}, {Aliases: []model.Alias{{From: "sig/node", To: "sig/hosts"}}},
				{Paths: []config.PathRule{{Glob: "pkg/dome", Labels: []string{"sig/roof"}}}},
			}[c.random.IntN(4)]
		},
	}
	names := []string{"pull", "pull", "pull", "force-push", "backport", "tag", "stray tag", "untag", "range", "settings"}
	var done []string
	for range *propertySteps / len(names) {
		for _, i := range c.random.Perm(len(names)) {
			steps[names[i]]()
			done = append(done, names[i])
			repo, err := gitsrc.Open(c.Dir)
			c.Check(err)
			cached, err := New(repo).Load(context.Background(), opts)
			c.Check(err)
			want := load(t, c.Dir, Options{Range: opts.Range, Rules: opts.Rules})
			if !reflect.DeepEqual(parts(cached), parts(want)) {
				got, want := everything(cached), everything(want)
				at := 0
				for at < min(len(got), len(want)) && got[at] == want[at] {
					at++
				}
				from := max(0, at-200)
				t.Fatalf("after %q:\n%.400s\nwant:\n%.400s", done, got[from:], want[from:])
			}
		}
	}
}

// One round by default, as the race detector makes each step seven times as slow. `make test` runs more without it.
var propertySteps = flag.Int("steps", 10, "how many changes the cache's property test makes")

type historyParts struct {
	model.Index
	commits []model.Commit
	rows    []model.Row
}

func parts(h *model.Snapshot) historyParts {
	p := historyParts{*h.Index, h.Graph.Commits, h.Rows}
	p.Graph = nil
	return p
}
