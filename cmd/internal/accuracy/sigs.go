package main

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mergelog/model"
	"mergelog/model/text"
)

// parseTruth reads a tab-separated table whose first columns are "pr" and "sigs".
func parseTruth(data []byte) (map[int][]string, error) {
	data, err := text.Decode(data)
	if err != nil {
		return nil, err
	}
	reader := csv.NewReader(bytes.NewReader(data))
	reader.Comma = '\t'
	lines, err := reader.ReadAll()
	if err != nil {
		return nil, err
	}
	if len(lines) < 2 || len(lines[0]) < 2 || !strings.EqualFold(lines[0][0]+" "+lines[0][1], "pr sigs") {
		return nil, errors.New(`expected tab-separated rows under the headings "pr" and "sigs"`)
	}
	truth := map[int][]string{}
	for _, line := range lines[1:] {
		number, err := strconv.Atoi(strings.TrimSpace(line[0]))
		if err != nil {
			return nil, fmt.Errorf("%q is not a pull request's number", line[0])
		}
		for sig := range strings.SplitSeq(line[1], ",") {
			truth[number] = append(truth[number], model.LabelKey("sig/"+sig))
		}
	}
	return truth, nil
}

type score struct{ covered, hits, sigsPerPR, unnamedHits ratio }

func measure(h *model.Snapshot, truth map[int][]string) (s score) {
	sigs := map[int][]model.Label{}
	for _, row := range h.Rows {
		if n := h.Merges[row].Number; n != 0 {
			sigs[n] = slices.DeleteFunc(slices.Clone(h.LabelsOf(row)), func(l model.Label) bool { return l.Family() != "sig" })
			s.covered.count(len(sigs[n]) > 0)
		}
	}
	// A pull request that the history lacks counts as a miss.
	for number, right := range truth {
		given := sigs[number]
		hit := slices.ContainsFunc(given, func(l model.Label) bool { return slices.Contains(right, model.LabelKey(l.Name)) })
		s.hits.count(hit)
		if len(given) > 0 {
			s.sigsPerPR = ratio{s.sigsPerPR.part + len(given), s.sigsPerPR.whole + 1}
		}
		if !slices.ContainsFunc(given, func(l model.Label) bool { return l.Source == model.FromMessage }) {
			s.unnamedHits.count(hit)
		}
	}
	return s
}

func (s score) String() string {
	return fmt.Sprintf("PRs with a SIG          %s\nHits                    %s\nSIGs a PR               %5.2f\nHits, no SIG in message %s\n",
		s.covered, s.hits, s.sigsPerPR.value(), s.unnamedHits)
}
