package model

import (
	"mergelog/model/text"
)

// Stage is a step of loading.
type Stage uint8

// The stages, in order.
const (
	ReadingMainline Stage = iota
	ReadingBranches
	ReadingPaths
	Labelling
	// ReadingRepositories is the one stage of a workspace.
	ReadingRepositories
)

func (s Stage) String() string {
	return [...]string{"reading merges", "reading branches", "reading paths", "labelling", "reading repositories"}[s]
}

// Progress tells how far loading has come. Total is 0 where it is not known.
type Progress struct {
	Stage       Stage
	Done, Total int
}

func (p Progress) String() string {
	switch {
	case p.Total > 0:
		return p.Stage.String() + " " + text.Number(100*p.Done/p.Total) + "%"
	case p.Done > 0:
		return p.Stage.String() + " " + text.Number(p.Done)
	}
	return p.Stage.String()
}
