package main

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"mergelog/gitsrc"
	"mergelog/gitsrc/change"
	"mergelog/model"
	"mergelog/model/query"
)

// hunter runs the queries that read files, and compares their rows on the first-parent line with git's commits.
type hunter struct {
	*oracle
	repo   *gitsrc.Repo
	engine query.Engine
	onLine map[string]bool
}

func (o *oracle) newHunter() (*hunter, error) {
	repo, err := gitsrc.Open(o.dir)
	if err != nil {
		return nil, err
	}
	line, err := o.git("rev-list", "--first-parent", "HEAD")
	h := &hunter{oracle: o, repo: repo, onLine: map[string]bool{}}
	for hash := range strings.FieldsSeq(line) {
		h.onLine[hash] = true
	}
	return h, err
}

// compare notes whether a term gives exactly the merges of some commits, and each merge that either names.
func (h *hunter) compare(term string, commits []string, exact, merges *figure) error {
	q, err := query.Parse("is:any "+term, time.Now())
	if err != nil {
		return err
	}
	result, err := h.engine.Search(context.Background(), h.h, change.In(h.repo), query.Request{Query: q})
	if err != nil {
		return err
	}
	const ours, gits = 1, 2
	named := map[string]int{}
	for _, row := range result.Rows {
		if hash := h.h.Merges[row].Hash.String(); h.onLine[hash] {
			named[hash] |= ours
		}
	}
	for _, commit := range commits {
		// A rebased pull request is one merge, whichever of its commits git names.
		rows := h.h.Bringing(h.h.Graph.WithPrefix(commit)[0])
		if i := slices.IndexFunc(rows, func(row model.Row) bool { return h.h.Contains(row) }); i >= 0 {
			commit = h.h.Merges[rows[i]].Hash.String()
		}
		named[commit] |= gits
	}
	same := true
	for _, hash := range slices.Sorted(maps.Keys(named)) {
		both := named[hash] == ours|gits
		merges.note(both, !both, term+" "+hash[:8])
		same = same && both
	}
	exact.note(same, !same, term)
	return nil
}

// topLevelFunction has the start of a function's first line, and its name.
const topLevelFunction = `^(func (\([^)]*\) )?|(export )?(async )?function |(pub )?(async )?fn |def )([A-Za-z_][A-Za-z0-9_]*)[(<]`

// lines checks evenly spaced functions, of those that start a line and are the only one of their name in their file.
func (o *oracle) lines() ([]figure, error) {
	const sampled = 30
	h, err := o.newHunter()
	if err != nil {
		return nil, err
	}
	// Git's grep fails where it finds nothing.
	found, _ := o.git("grep", "-z", "-E", topLevelFunction, "HEAD", "--", "*.go", "*.ts", "*.js", "*.rs", "*.py", ":!vendor")
	heads, form := map[string][]string{}, regexp.MustCompile(topLevelFunction)
	for line := range strings.Lines(found) {
		file, code, _ := strings.Cut(strings.TrimPrefix(line, "HEAD:"), "\x00")
		if match := form.FindStringSubmatch(code); match != nil {
			passage := file + ":" + match[len(match)-1]
			heads[passage] = append(heads[passage], match[0])
		}
	}
	maps.DeleteFunc(heads, func(_ string, all []string) bool { return len(all) > 1 })
	passages := slices.Sorted(maps.Keys(heads))
	exact, merges := figure{name: "lines: functions exact"}, figure{name: "lines: merges agreed"}
	for n := range min(sampled, len(passages)) {
		passage := passages[n*len(passages)/min(sampled, len(passages))]
		pattern := "^" + strings.NewReplacer("*", `\*`, "[", `\[`).Replace(heads[passage][0])
		log, err := o.git("log", "--first-parent", "-s", "--format=%H", "-L", ":"+pattern+":"+passage[:strings.LastIndexByte(passage, ':')], "HEAD")
		if err == nil {
			err = h.compare(`lines:"`+passage+`"`, strings.Fields(log), &exact, &merges)
		}
		if err != nil {
			return nil, err
		}
	}
	return []figure{exact, merges}, nil
}
