package diff

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"mergelog/model"
	"mergelog/tui/internal/code"
	"mergelog/tui/internal/screen"
)

// task tells one job from another. One field is set.
type task struct {
	listing   bool
	seeking   *seek
	diffing   *file
	colouring code.Block
}

type listed struct {
	model.Change
	final bool
	err   error
}

// diffed holds files, and what each became.
type diffed struct {
	files []*file
	model.Change
	err error
}

// work starts the most urgent job, unless it is running.
func (d *Model) work(env screen.Env) screen.Request {
	next, job := d.nextJob(env)
	if next == d.running {
		return nil
	}
	d.running = next
	if job == nil {
		return screen.Stop{}
	}
	return job
}

func (d *Model) nextJob(env screen.Env) (task, screen.Start) {
	source, x, m, compare := env.Repository(), d.history.Index, d.merge, d.comparer(env)
	switch {
	case d.history.Partial && !x.HasBase(m):
		return task{}, nil
	case !d.listed:
		return task{listing: true}, func(ctx context.Context, send func(tea.Msg)) {
			change, err := source.Change(ctx, x, m, func(c model.Change) { send(listed{Change: c}) })
			send(listed{change, true, err})
		}
	case d.seeking != nil:
		return task{seeking: d.seeking}, d.seeking.job(compare)
	}
	for _, margin := range []int{0, d.height} {
		if files := d.missing(margin); files != nil {
			return task{diffing: files[0]}, func(ctx context.Context, send func(tea.Msg)) {
				// Keys wait only for what is in view.
				if margin > 0 {
					send(nil)
				}
				send(compare(ctx, files))
			}
		}
		if blocks := d.uncoloured(env, margin); blocks != nil {
			return task{colouring: blocks[0]}, code.Colour(blocks)
		}
	}
	return task{}, nil
}

// comparer compares some of the files. A job may call it.
type comparer func(context.Context, []*file) diffed

func (d *Model) comparer(env screen.Env) comparer {
	source, x, m, options := env.Repository(), d.history.Index, d.merge, d.Options
	return func(ctx context.Context, files []*file) diffed {
		wanted := make([]model.File, len(files))
		for i, f := range files {
			wanted[i] = f.listed
		}
		change, err := source.DiffFiles(ctx, x, m, wanted, options)
		if err != nil {
			change.Files = wanted
		}
		return diffed{files, change, err}
	}
}

// missing returns a few of the files in view that are still to be compared. The first may fill the view.
func (d *Model) missing(margin int) (files []*file) {
	const batch = 12
	window, doc := d.shown()
	for spot := range window.Rows(doc, d.height, margin) {
		i := spot.Item
		if !d.Listing {
			i, _ = d.locate(i)
		}
		f := d.files[i]
		lacksLines := !f.ready() && !f.folded && !d.Listing
		if (f.diffed == nil || lacksLines) && !slices.Contains(files, f) && len(files) < batch {
			files = append(files, f)
		}
	}
	return files
}

func (d *Model) uncoloured(env screen.Env, margin int) (blocks []code.Block) {
	if d.Listing || env.Theme.Code.Keyword == "" {
		return nil
	}
	for spot := range d.view.Rows(d, d.height, margin) {
		f, r, ok := d.rowAt(spot.Item)
		for side := range r.lines {
			if ok && r.shows(side) {
				text, line := f.text(r, side)
				blocks = text.Uncoloured(blocks, line)
			}
		}
	}
	return blocks
}

func (d *Model) take(env screen.Env, msg tea.Msg) screen.Request {
	switch msg := msg.(type) {
	case listed:
		d.takeList(msg)
		if d.listed && d.goal.Path == "" && d.view.Cursor.Item == 0 && d.files != nil {
			d.openWhereAsked(env)
		}
	case diffed:
		d.Pause()
		d.takeDiffs(msg)
	case code.Coloured:
		d.Pause()
		msg.Keep()
	case sought:
		return d.takeMatch(msg)
	}
	return nil
}

// openWhereAsked takes a query about code or files for a question about where they are.
func (d *Model) openWhereAsked(env screen.Env) {
	if env.Query.Code() != nil {
		d.seeking = d.newSeek(env, -1, 1, true)
	} else {
		d.GoTo(d.placeAsked(env))
	}
}

func (d *Model) takeList(answer listed) {
	d.listed, d.problem = answer.final, answer.Absent
	if answer.err != nil {
		d.problem = answer.err.Error()
	}
	var own, generated []*file
	for _, f := range answer.Files {
		if f.Generated {
			generated = append(generated, &file{listed: f, folded: true})
		} else {
			own = append(own, &file{listed: f})
		}
	}
	d.rearrange(func() { d.files = slices.Concat(own, generated) })
	d.list.Cursor.Item = screen.Clamp(d.list.Cursor.Item, 0, len(d.files)-1)
}

func (d *Model) takeDiffs(answer diffed) {
	if answer.err != nil {
		d.problem = answer.err.Error()
	} else if answer.Absent != "" {
		d.problem = answer.Absent
	}
	d.rearrange(func() {
		d.letGo()
		for i, f := range answer.files {
			result := answer.Files[i]
			if result.Diff == nil {
				result.Diff = &model.Diff{}
			}
			if answer.err != nil {
				result.Omitted = "could not be read"
			}
			f.diffed, f.rows, f.texts = &result, nil, map[int]*[2]*code.Text{}
		}
	})
}

// letGo drops the hunks of files far from the cursor, once there are many.
func (d *Model) letGo() {
	const maxLines = 100_000
	lines, at := 0, d.current()
	for _, f := range d.files {
		if f.ready() {
			lines += f.diffed.Additions + f.diffed.Deletions
		}
	}
	for i, f := range d.files {
		if lines > maxLines && f.ready() && max(i-at, at-i) > 2*d.height {
			f.diffed.Diff, f.rows, f.texts = nil, nil, nil
		}
	}
}
