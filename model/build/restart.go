package build

import "slices"

// restartTime returns when a project last began its numbers again, or 0. tokio's history begins with that of
// tokio-core, whose #271 merged in October 2017; four days later tokio's own #20 did. The drafts are newest first.
func restartTime(drafts []*draft) int64 {
	const (
		// reach is how many numbers give the usual one at some time, and minReach the fewest that will do.
		reach, minReach = 9, 4
		// A restart cuts the usual number to a third at most. Pull requests that had long been open never do.
		fall = 3
	)
	usual := func(from, to int) int {
		var numbers []int
		for _, d := range drafts[max(0, from):min(to, len(drafts))] {
			numbers = append(numbers, d.Number)
		}
		slices.Sort(numbers)
		return numbers[len(numbers)/2]
	}
	// jumpsBack is true where the low numbers were a fork's, and the old series goes on after them.
	jumpsBack := func(cut, before int) bool {
		for i := cut - 1; i >= minReach; i-- {
			if usual(i-reach, i) >= before {
				return usual(i, min(i+reach, cut)) < before/2
			}
		}
		return false
	}
	for cut := minReach; cut <= len(drafts)-minReach; cut++ {
		if drafts[cut-1].Number*fall > drafts[cut].Number {
			continue
		}
		before := usual(cut, cut+reach)
		if usual(cut-reach, cut)*fall <= before && !jumpsBack(cut, before) {
			return drafts[cut-1].Time
		}
	}
	return 0
}
