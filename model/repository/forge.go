package repository

import (
	"context"
	"fmt"

	"mergelog/model/text"
)

// Forge reads pull requests from the repository's forge into its sync store.
type Forge interface {
	// HasForge reports whether a sync would know where to go. It opens no connection.
	HasForge() bool
	// Sync brings the store up to date. The next Load has what it read, even if it failed.
	Sync(ctx context.Context, progress func(SyncProgress)) (Synced, error)
	// Forget removes what has been synced.
	Forget() (Forgotten, error)
}

// SyncProgress is how far a sync has come.
type SyncProgress struct {
	Text string
	// Done and Total count pull requests. Total is 0 where it is not known.
	Done, Total int
	RateLimited bool
}

// Synced is what a sync did. Its JSON names are a promise to scripts.
type Synced struct {
	Host         string `json:"host"`
	Repository   string `json:"repository"`
	PullRequests int    `json:"pull_requests"`
	Changed      int    `json:"changed"`
	Removed      int    `json:"removed"`
	// Unlisted are counted by the forge, but left out of its list.
	Unlisted int `json:"unlisted"`
}

func (s Synced) String() string {
	said := fmt.Sprintf("Synced %s: %s, %s new or changed",
		text.Line(s.Host+"/"+s.Repository), text.Count(s.PullRequests, "merged pull request"), text.Number(s.Changed))
	if s.Removed > 0 {
		said += ", " + text.Number(s.Removed) + " removed"
	}
	if s.Unlisted > 0 {
		said += "; the forge counts " + text.Number(s.Unlisted) + " more that it does not list"
	}
	return said
}

// Forgotten is the store that was removed. Bytes is 0 if there was none. Its JSON names are a promise to scripts.
type Forgotten struct {
	File  string `json:"file"`
	Bytes int64  `json:"bytes"`
	// Kept are stores under other names that hold this history's pull requests: a fork's parent's, or an earlier name's.
	Kept []string `json:"-"`
}
