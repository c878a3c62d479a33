package model

// Ref is a branch or a tag.
type Ref struct {
	// Name is as git shortens it: "v1.2.0", "origin/release-1.2".
	Name string
	// Branch is Name without its remote, and is empty for a tag.
	Branch string
	// Tip may be an annotated tag, and need not be in the Graph.
	Tip Hash
	// Release is true for a branch that takes backports.
	Release bool
}

// Refs are a repository's branches and tags, as they were when a snapshot was made.
type Refs interface {
	// List puts first, of the refs that a name may mean, the one that it does.
	List() []Ref
	// Trace returns the commits where the history of a tip outside the Graph enters it.
	Trace(tip Hash) ([]CommitID, error)
}
