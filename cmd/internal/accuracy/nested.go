package main

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// nested checks GitHub's merges off the first-parent line. One is surely the repository's
// own if its branch was, and its number is free and among those merged within three
// months. It is surely another's if its number is taken, or is under a quarter of the median of the earlier ones.
func (o *oracle) nested() ([]figure, error) {
	const window = 91 * 24 * 60 * 60
	line, err := o.git("rev-list", "--first-parent", "HEAD")
	if err != nil {
		return nil, err
	}
	merges, err := o.git("rev-list", "--merges", "HEAD")
	if err != nil {
		return nil, err
	}
	onLine, numbers := map[string]bool{}, map[int]int64{}
	for hash := range strings.FieldsSeq(line) {
		onLine[hash] = true
		if number, _ := o.commits[hash].pullRequest(); number != 0 {
			numbers[number] = o.commits[hash].time
		}
	}
	hasRow := map[string]bool{}
	for row := range o.h.Merges {
		hasRow[o.h.Merges[row].Hash.String()] = o.h.Merges[row].Number != 0
	}
	sorted := slices.Sorted(maps.Keys(numbers))
	own, others := figure{name: "Nested with a row"}, figure{name: "Others' with a row"}
	for hash := range strings.FieldsSeq(merges) {
		c := o.commits[hash]
		number, owner := c.pullRequest()
		if number == 0 || onLine[hash] {
			continue
		}
		near := slices.DeleteFunc(slices.Clone(sorted), func(n int) bool { return max(numbers[n]-c.time, c.time-numbers[n]) > window })
		before := slices.DeleteFunc(slices.Clone(near), func(n int) bool { return numbers[n] > c.time })
		_, taken := numbers[number]
		fitsDate := len(near) > 0 && near[len(near)/2]/2 <= number && number <= near[len(near)-1]
		switch name := "#" + strconv.Itoa(number) + " " + hash[:8]; {
		case taken || len(before) > 0 && number < before[len(before)/2]/4:
			others.note(hasRow[hash], hasRow[hash], name)
		case owner == o.home && fitsDate && o.sharesHistory(hash, line):
			found := o.h.Numbered(number) != nil
			own.note(found, !found, name)
		}
	}
	return []figure{own, others}, nil
}

// sharesHistory reports whether a commit descends from the first-parent line's oldest, which an imported one does not.
func (o *oracle) sharesHistory(hash, line string) bool {
	all := strings.Fields(line)
	_, err := o.git("merge-base", "--is-ancestor", all[len(all)-1], hash)
	return err == nil
}
