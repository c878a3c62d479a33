package change

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"mergelog/gitsrc"
	"mergelog/gitsrc/internal/trace"
	"mergelog/gitsrc/internal/tree"
	"mergelog/model"
	"mergelog/model/text"
)

// Trace blames each line that a stack trace or a compiler's output names, as of
// the mainline's tip. The user stands in dir, which is a path from the root.
func (s Source) Trace(ctx context.Context, mainline *model.Mainline, input, dir string) (*model.Trace, error) {
	places := trace.Parse(input)
	if places == nil {
		return nil, errors.New("the input names no file and line; pipe in a stack trace, or any text with PATH:LINE")
	}
	p := s.readers(gitsrc.LargeCache / 2)
	project, err := p.first().project(mainline)
	if err != nil {
		return nil, err
	}
	project.Dir, project.Names = dir, append(project.Names, s.repo.Name())

	t, wanted := &model.Trace{}, map[string][]int{}
	notice := func(s string) {
		if s != "" && !slices.Contains(t.Notices, s) {
			t.Notices = append(t.Notices, s)
		}
	}
	var own []model.Place
	for _, m := range project.Locate(places) {
		if len(m.Files) > 1 {
			notice(fmt.Sprintf("left out %s, which could be any of %d files, such as %s and %s; run this in its directory", m.Place, len(m.Files), m.Files[0], m.Files[1]))
		} else if m.Files != nil {
			own, wanted[m.Files[0]] = append(own, model.Place{Path: m.Files[0], Line: m.Line}), append(wanted[m.Files[0]], m.Line)
		}
	}
	blames := map[string]*model.Blame{}
	for _, place := range own {
		b, tried := blames[place.Path]
		if !tried {
			b, err = blame(ctx, p, mainline, place.Path, wanted[place.Path])
			if ctx.Err() != nil {
				return nil, ctx.Err()
			}
			blames[place.Path] = b
			if err != nil {
				notice(err.Error())
			}
		}
		if b != nil && place.Line > len(b.Lines) {
			notice(fmt.Sprintf("left out %s, as the file has %s; name the revision that ran with -r", place, text.Count(len(b.Lines), "line")))
		} else if b != nil {
			t.Frames = append(t.Frames, model.Frame{Place: place, BlamedLine: b.Lines[place.Line-1]})
			notice(b.Absent)
		}
	}
	return t, nil
}

func (r *reader) project(mainline *model.Mainline) (*trace.Project, error) {
	project := &trace.Project{}
	if mainline.Tip == model.NoCommit {
		return project, nil
	}
	var manifests []model.Hash
	err := r.Diff(model.Hash{}, mainline.Graph.Commits[mainline.Tip].Tree, func(path []byte, _, e tree.Entry) {
		if !e.IsFile() {
			return
		}
		project.Files = append(project.Files, string(path))
		if slices.Contains(trace.Manifests, string(path)) {
			manifests = append(manifests, e.Hash)
		}
	})
	if gitsrc.IsAbsent(err) {
		err = errors.New("this partial clone lacks the trees that say which files there are; " + gitsrc.Refetch + " gets them")
	}
	for _, h := range manifests {
		// Without its name, the project is only missed where it runs as a dependency.
		data, _ := r.Blob(h)
		project.Names = append(project.Names, trace.NamesIn(data)...)
	}
	return project, err
}
