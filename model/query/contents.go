package query

import (
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"mergelog/model"
	"mergelog/model/text"
)

// Contents answers the terms that need the files themselves. Each method tells
// judged, from any goroutine, which of each commit's files match, if any. The
// commits are newest first. A caveat says what could not be looked at.
type Contents interface {
	Pickaxe(ctx context.Context, line *model.Mainline, commits []model.CommitID, text string, judged func(model.CommitID, []string)) (caveat string, err error)
	Follow(ctx context.Context, line *model.Mainline, commits []model.CommitID, path string, judged func(model.CommitID, []string)) (caveat string, err error)
}

// The keys of the terms that Contents answers.
const (
	codeKey   = "code"
	followKey = "follow"
)

// Code returns the texts that the query looks for in files.
func (q Query) Code() []string { return q.Values(codeKey) }

// question is what one term asks of one history.
type question struct {
	key, value string
	graph      *model.Graph
	tip        model.Hash
}

// answers holds what is known of a question. It outlasts a search, so that
// editing the rest of the query reads nothing twice.
type answers struct {
	mu     sync.Mutex
	files  map[model.CommitID][]string
	caveat string
}

// probe is a term that reads files.
type probe struct {
	question
	*answers
	negated bool
}

func (s *search) newProbe(t term) *probe {
	p := &probe{question: question{t.key, t.values[0], s.Graph, s.Tip}, negated: t.negated}
	if t.key == followKey {
		p.value = s.fileNamed(p.value)
	}
	return p
}

// fileNamed forgives a wrong letter case, as path: does.
func (s *search) fileNamed(typed string) string {
	name := strings.Trim(path.Clean(typed), "/")
	if len(s.Paths) == 0 || slices.Contains(s.Paths, name) {
		return name
	}
	folded, known := text.Fold(name), s.corpus.paths()
	if i := slices.Index(known, folded); i >= 0 {
		return s.Paths[i]
	}
	if slices.Contains(s.corpus.pathsMatching(folded), true) {
		s.hints = append(s.hints, "follow: takes one file; did you mean path:"+quote(typed)+"?")
	} else if i := slices.IndexFunc(known, func(file string) bool { return strings.HasSuffix(file, "/"+folded) }); i >= 0 {
		s.hints = append(s.hints, "follow: takes a path from the root; did you mean follow:"+quote(s.Paths[i])+"?")
	} else {
		s.suggestPath(followKey, folded)
	}
	return name
}

// recall gives the probes what earlier searches learnt, and forgets all else.
func (e *Engine) recall(sides []*side) {
	e.mu.Lock()
	defer e.mu.Unlock()
	kept := map[question]*answers{}
	for _, side := range sides {
		for _, p := range side.probes {
			p.answers = e.learnt[p.question]
			if p.answers == nil {
				p.answers = &answers{files: map[model.CommitID][]string{}}
			}
			kept[p.question] = p.answers
		}
	}
	e.learnt = kept
}

// holds is false until the answer is known.
func (p *probe) holds(line *model.Mainline, row model.Row) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	known := true
	for _, commit := range line.CommitsOf(row) {
		files, judged := p.files[commit]
		if known = known && judged; line.Answers(row, files) {
			return !p.negated
		}
	}
	return known && p.negated
}

// unjudged returns the rows' commits that are still to be looked at, newest first.
func (p *probe) unjudged(line *model.Mainline, rows []model.Row) (commits []model.CommitID) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, row := range rows {
		for _, commit := range line.CommitsOf(row) {
			if _, judged := p.files[commit]; !judged {
				commits = append(commits, commit)
			}
		}
	}
	slices.Sort(commits)
	slices.Reverse(commits)
	return slices.Compact(commits)
}

// progressEvery is how often a search that reads files shows what it has.
const progressEvery = 80 * time.Millisecond

// run looks at the rows, and calls progress along the way.
func (p *probe) run(ctx context.Context, contents Contents, line *model.Mainline, rows []model.Row, progress func(done, total int)) error {
	commits := p.unjudged(line, rows)
	if len(commits) == 0 {
		return nil
	} else if contents == nil {
		return errors.New(p.key + ": needs the repository's files, which this search does not have")
	}
	ask, done, finished := contents.Pickaxe, 0, make(chan error)
	if p.key == followKey {
		ask = contents.Follow
	}
	go func() {
		caveat, err := ask(ctx, line, commits, p.value, func(commit model.CommitID, files []string) {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.files[commit], done = files, done+1
		})
		if caveat != "" {
			p.mu.Lock()
			p.caveat = caveat
			p.mu.Unlock()
		}
		finished <- err
	}()
	for tick := time.Tick(progressEvery); ; {
		p.mu.Lock()
		n := done
		p.mu.Unlock()
		progress(n, len(commits))
		select {
		case err := <-finished:
			return err
		case <-tick:
		}
	}
}

// readFiles runs each probe on the rows that all before it have left.
func (s *search) readFiles(ctx context.Context, contents Contents, progress func(done, total int)) error {
	for _, side := range s.sides {
		var rows []model.Row
		for i, row := range s.rows {
			if side.scores[i] > 0 {
				rows = append(rows, row)
			}
		}
		for _, p := range side.probes {
			if err := p.run(ctx, contents, s.line, rows, progress); err != nil {
				return err
			}
			rows = slices.DeleteFunc(rows, func(row model.Row) bool { return !p.holds(s.line, row) })
			p.mu.Lock()
			if p.caveat != "" {
				s.hints = append(s.hints, p.caveat)
			}
			p.mu.Unlock()
		}
	}
	return nil
}
