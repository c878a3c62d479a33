package reader

import (
	"sort"

	"mergelog/tui/internal/diff"
	"mergelog/tui/internal/screen"
)

// commitAt returns the commit that a line of the page belongs to.
func (r *Model) commitAt(line int) int { return max(0, sort.SearchInts(r.page.commits, line+1)-1) }

// commitLines returns where a commit starts on the page, and where the gap after it is.
func (r *Model) commitLines(i int) (start, end int) {
	if i+1 < len(r.page.commits) {
		return r.page.commits[i], r.page.commits[i+1] - 1
	}
	return r.page.commits[i], len(r.page.lines) - 1
}

// moveCommits steps from commit to commit, but first scrolls through a message that is not all in view.
func (r *Model) moveCommits(lines int) {
	start, end := r.commitLines(r.commit)
	top, last := r.top(), len(r.page.commits)-1
	if lines == 1 && end <= top+r.height || lines == -1 && start >= top {
		r.commit = screen.Clamp(r.commit+lines, 0, last)
		start, end = r.commitLines(r.commit)
		if r.commit == 0 {
			start = 0
		}
		r.scroll(min(start, max(top, end-r.height)) - top)
		return
	}
	r.scroll(lines)
	if lines*lines > 1 {
		r.commit = r.commitAt(start + lines)
	}
	r.commit = screen.Clamp(r.commit, r.commitAt(r.top()), r.commitAt(r.top()+r.height-1))
}

func (r *Model) openCommit() screen.Request {
	if r.page.commits == nil {
		return nil
	}
	return screen.Push{Screen: diff.OfCommit(r.asked.item.Snapshot, r.asked.merge().Commits[min(r.commit, len(r.asked.merge().Commits)-1)])}
}
