package demo

import (
	"fmt"
	"strings"
	"time"
)

// squash is an invented pull request that lands as one commit.
type squash struct {
	title, login, file string
	reviewer           string
	// tag, if set, is put on it.
	tag string
}

var gears = []squash{
	{"feat: add worm drives", "demo-mira", "drive/worm.go", "demo-vega", ""},
	{"fix: keep backlash within its tolerance", "demo-rigel", "drive/backlash.go", "demo-mira", "v0.3.0"},
	{"feat: report each gear's wear", "demo-spica", "wear/report.go", "demo-mira", ""},
	{"fix: stop a stalled motor at once", "demo-mira", "drive/stall.go", "demo-vega", ""},
	{"perf: work out ratios once", "demo-rigel", "drive/ratio.go", "demo-vega", "v0.4.0"},
	{"docs: explain the wear report", "demo-spica", "README.md", "demo-mira", ""},
	{"fix: count wear across a restart", "demo-mira", "wear/report.go", "demo-spica", ""},
}

var console = []squash{
	{"feat: show the night queue", "demo-lyra", "ui/queue.go", "demo-nova", ""},
	{"fix: redraw after the window is resized", "demo-nova", "ui/frame.go", "demo-lyra", "v1.0.0"},
	{"feat: chart the wear that example.com/gears#3 reports", "demo-spica", "ui/wear.go", "demo-lyra", ""},
	{"Bump example.com/gears from 0.3.0 to 0.4.0", "demo-bump[bot]", "go.mod", "demo-lyra", ""},
	{"fix: sort targets by altitude", "demo-lyra", "ui/queue.go", "demo-vega", ""},
	{"feat: warn before the dome closes", "demo-vega", "ui/dome.go", "demo-nova", ""},
}

func (p *project) writeGears() {
	p.writeSquashes(gears, map[string]string{
		"go.mod":     "module example.com/gears\n",
		"CODEOWNERS": "* @demo-mira\n/drive/ @demo-vega @demo-atlas\n",
	})
}

func (p *project) writeConsole() {
	p.writeSquashes(console, map[string]string{"go.mod": "module example.com/console\n\nrequire example.com/gears v0.3.0\n"})
}

// writeSquashes spreads some pull requests over the last weeks of orrery's history.
func (p *project) writeSquashes(pulls []squash, files map[string]string) {
	p.now = time.Date(2025, 10, 26, 9, 0, 0, 0, time.UTC)
	p.main.head = p.commit("Start the project", "orrery-founder", p.snapshot(files))
	for i, pr := range pulls {
		p.now = p.now.Add(26 * 24 * time.Hour / time.Duration(len(pulls)))
		if pr.file == "go.mod" {
			files[pr.file] = strings.Replace(files[pr.file], "v0.3.0", "v0.4.0", 1)
		} else {
			files[pr.file] += "// " + pr.title + "\n"
		}
		message := fmt.Sprintf("%s (#%d)\n\nReviewed-by: %s <%[3]s@example.com>", pr.title, i+1, pr.reviewer)
		p.main.head = p.commit(message, pr.login, p.snapshot(files), p.main.head)
		if pr.tag != "" {
			p.tag(pr.tag, p.main.head)
		}
	}
}
