package main

import (
	"os"
	"slices"
	"strconv"
	"strings"
)

// numbers checks the newest commits of a rebased history against the pull requests' own
// branches, which a mirror of a GitHub repository has. The variable PULLS names that mirror.
func (o *oracle) numbers() ([]figure, error) {
	const newest, format = "-500", "--format=%H%x00%ae %at%x00%s%x00%ct"
	mirror := os.Getenv("PULLS")
	if mirror == "" {
		return nil, nil
	}
	log, err := o.git("log", "--first-parent", newest, format)
	if err != nil {
		return nil, err
	}
	commits := fields(log)
	since, _ := strconv.ParseInt(commits[len(commits)-1][3], 10, 64)
	pulls, err := (&oracle{dir: mirror}).pullRequestsSince(since, format)
	if err != nil {
		return nil, err
	}
	numberOf := map[string]int{}
	for _, m := range o.h.Merges {
		for _, id := range m.Commits {
			numberOf[o.hash(id)] = m.Number
		}
	}
	right, wrong := figure{name: "Has its PR's number"}, figure{name: "Has another number"}
	for _, c := range commits {
		// Landing may reword a commit or give it a new date, but seldom both.
		hash, came := c[0], slices.Concat(pulls[c[1]], pulls[c[2]])
		if len(came) > 0 {
			isRight := slices.Contains(came, numberOf[hash])
			isWrong := !isRight && numberOf[hash] != 0
			right.note(isRight, !isRight, hash[:8])
			wrong.note(isWrong, isWrong, hash[:8])
		}
	}
	return []figure{right, wrong}, nil
}

// pullRequestsSince files the numbers of recent pull requests under each of their commits' signature and subject.
func (o *oracle) pullRequestsSince(since int64, format string) (map[string][]int, error) {
	const longestOpen = 180 * 24 * 60 * 60
	refs, err := o.git("for-each-ref", "--format=%(refname)%00%(committerdate:unix)", "refs/pull/*/head")
	if err != nil {
		return nil, err
	}
	pulls := map[string][]int{}
	for _, ref := range fields(refs) {
		if time, _ := strconv.ParseInt(ref[1], 10, 64); time < since-longestOpen {
			continue
		}
		number, _ := strconv.Atoi(strings.Split(ref[0], "/")[2])
		log, err := o.git("log", "-100", format, ref[0], "--not", "HEAD")
		if err == nil && log == "" {
			// It was fast-forwarded.
			log, err = o.git("log", "-1", format, ref[0])
		}
		if err != nil {
			return nil, err
		}
		for _, c := range fields(log) {
			pulls[c[1]], pulls[c[2]] = append(pulls[c[1]], number), append(pulls[c[2]], number)
		}
	}
	return pulls, nil
}

// fields splits lines at their zero bytes.
func fields(output string) (lines [][]string) {
	for line := range strings.Lines(output) {
		lines = append(lines, strings.Split(strings.TrimSuffix(line, "\n"), "\x00"))
	}
	return lines
}
