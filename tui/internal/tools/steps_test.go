package tools

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"mergelog/model"
	"mergelog/model/build"
	"mergelog/model/config"
)

func itemsTitled(titles ...string) []model.Item {
	records, tip := map[model.Hash]*model.Record{}, model.Hash{}
	for i := range titles {
		r := &model.Record{Commit: model.Commit{Hash: model.Hash{byte(i + 1)}, Message: fmt.Sprintf("Step (#%d)", len(titles)-i), Committed: int64(i)}}
		if i > 0 {
			r.ParentHashes = []model.Hash{tip}
		}
		tip, records[r.Hash] = r.Hash, r
	}
	g := model.NewGraph(records, []model.Hash{tip})
	x, _ := build.Index(build.Input{Graph: g, Branches: []build.Branch{{Name: "main", Tip: tip}}}, nil)
	for i, title := range titles {
		x.Merges[i].Title = title
	}
	return model.NewSnapshot(model.Snapshot{Index: x}).Items(x.Select(g.Find(tip), nil))
}

// recorder writes each argument that it gets between brackets, and fails on "fail".
const recorder = `printf '[%s]' "$@" >>log; test "$1" != fail`

func runOn(t *testing.T, titles ...string) (log string, done int, err error) {
	commands, err := ParseCommands([]config.Command{{Run: []string{"sh", "-c", recorder, "sh", "{{.title}}", "#{{.number}}"}}})
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	var steps []Step
	for _, item := range itemsTitled(titles...) {
		step, err := commands[0].For(item, dir)
		if err != nil {
			t.Fatal(err)
		}
		steps = append(steps, step)
	}
	done, err = Run(steps)
	data, _ := os.ReadFile(filepath.Join(dir, "log"))
	return string(data), done, err
}

func TestAHostileTitleIsOneUnchangedArgument(t *testing.T) {
	const title = "a  b; touch x $(touch y) `z` \"q\" 'r' * {{.hash}} \\ \x1b[2J\n--force"
	if log, done, err := runOn(t, title); log != "["+title+"][#1]" || done != 1 || err != nil {
		t.Errorf("got %q, %d, %v", log, done, err)
	}
	if shown := (Step{Args: []string{"echo", title}}).String(); strings.ContainsAny(shown, "\x1b\n") {
		t.Errorf("shown as %q", shown)
	}
}

func TestARunStopsAtTheFirstFailure(t *testing.T) {
	log, done, err := runOn(t, "one", "fail", "three")
	if log != "[one][#1][fail][#2]" || done != 1 || err == nil || !strings.Contains(err.Error(), "failed on #2 (exit status 1); 1 of 3 done") {
		t.Errorf("got %q, %d, %v", log, done, err)
	}
}
