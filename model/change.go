package model

// Status says what a merge did to a file.
type Status string

// The statuses. A rename is a deletion and an addition.
const (
	Added    Status = "added"
	Modified Status = "modified"
	Deleted  Status = "deleted"
)

// Letter is the status as git abbreviates it.
func (s Status) Letter() string {
	switch s {
	case Added:
		return "A"
	case Deleted:
		return "D"
	default:
		return "M"
	}
}

// File is one path that a merge changed.
type File struct {
	Path   string
	Status Status
	// Patch is a unified diff with git's headers. It is empty until the diff
	// has been made, and where Omitted gives the reason that there is none.
	Patch, Omitted       string
	Additions, Deletions int
}

// Change is what a merge did to the tree.
type Change struct {
	Files []File
	// Absent says what the clone lacks and how to fetch it, if anything.
	Absent string
}
