package model

import (
	"container/heap"
	"slices"
)

// Between returns the commits that the tips reach and base does not, children
// first, as `git rev-list ^base tips…` does. The result must not be changed.
func (g *Graph) Between(base CommitID, tips ...CommitID) []CommitID {
	if base != NoCommit && len(tips) == 1 && tips[0] != NoCommit {
		if found := g.plainLine(base, tips[0]); found != nil {
			return found
		}
		const long = 64
		if tips[0]-base >= long {
			if found := g.wholeRun(base, tips[0]); found != nil {
				return found
			}
		}
	}
	return g.paint(base, tips)
}

// plainLine is for a line without merges that forks from the spine, as nearly every pull request is.
func (g *Graph) plainLine(base, tip CommitID) []CommitID {
	id, n := tip, 0
	for ; g.Commits[base].Spine && id > base && len(g.Commits[id].Parents) == 1; n++ {
		id = g.Commits[id].Parents[0]
	}
	if id > base || n == 0 {
		return nil
	}
	line := make([]CommitID, 0, n)
	for id = tip; id > base; id = g.Commits[id].Parents[0] {
		line = append(line, id)
	}
	return line
}

// run describes a commit's ancestors: every commit from first up to it is one, and no other is above rest.
type run struct{ first, rest, fork CommitID }

// wholeRun is for a long run of ids. Each merge in a series of `git pull`s brings in
// all the earlier ones, and listing those again for each takes time and memory squared.
func (g *Graph) wholeRun(base, tip CommitID) []CommitID {
	g.runsOnce.Do(g.findRuns)
	if r := g.runs[tip]; r.first > base && r.rest <= g.runs[base].fork {
		top := CommitID(len(g.descending) - 1)
		return g.descending[top-tip : top-r.first+1 : top-r.first+1]
	}
	return nil
}

func (g *Graph) findRuns() {
	g.runs, g.descending = make([]run, len(g.Commits)), DescendingIDs(len(g.Commits))
	for id, fork := range g.ForkPoints() {
		r := run{CommitID(id), NoCommit, fork}
		for _, parent := range slices.Backward(g.Commits[id].Parents) {
			if parent == r.first-1 && parent != NoCommit {
				r.first, r.rest = g.runs[parent].first, max(r.rest, g.runs[parent].rest)
			} else {
				r.rest = max(r.rest, parent)
			}
		}
		r.rest = min(r.rest, r.first-1)
		g.runs[id] = r
	}
}

// DescendingIDs returns the ids of that many commits, from the last down to 0.
func DescendingIDs(commits int) []CommitID {
	ids := make([]CommitID, commits)
	for i := range ids {
		ids[i] = CommitID(commits - 1 - i)
	}
	return ids
}

// paint visits commits by descending id, painting base's ancestors as it goes, and
// stops when only painted ones wait. A painted Spine commit paints everything
// before it at once, which is what keeps a mainline of merges linear.
func (g *Graph) paint(base CommitID, tips []CommitID) []CommitID {
	var (
		queue   idHeap
		painted = map[CommitID]bool{}
		floor   = NoCommit
		wanted  int
		found   []CommitID
	)
	add := func(id CommitID, paint bool) {
		if id <= floor {
			return
		}
		if paint && g.Commits[id].Spine {
			floor = id
			return
		}
		was, queued := painted[id]
		painted[id] = was || paint
		switch {
		case !queued:
			heap.Push(&queue, id)
			if !paint {
				wanted++
			}
		case paint && !was:
			wanted--
		}
	}
	add(base, true)
	for _, tip := range tips {
		add(tip, false)
	}
	for wanted > 0 && queue[0] > floor {
		id := queue[0]
		heap.Pop(&queue)
		paint := painted[id]
		if !paint {
			wanted--
			found = append(found, id)
		}
		for _, parent := range g.Commits[id].Parents {
			add(parent, paint)
		}
	}
	return found
}

type idHeap []CommitID

func (h *idHeap) Len() int           { return len(*h) }
func (h *idHeap) Less(i, j int) bool { return (*h)[i] > (*h)[j] }
func (h *idHeap) Swap(i, j int)      { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *idHeap) Push(id any)        { *h = append(*h, id.(CommitID)) }

// Pop returns nothing, to save an allocation: callers read the top first.
func (h *idHeap) Pop() any {
	*h = (*h)[:len(*h)-1]
	return nil
}
