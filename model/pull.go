package model

// Pull is what a forge records about one merged pull request. Empty fields are not known.
type Pull struct {
	Number int
	// Body is Markdown with LF line ends.
	Title, Body string
	// Login is empty for a deleted account.
	Login          string
	Milestone, URL string
	// Branch is what was merged, and Into is the branch that received it.
	Branch, Into string
	// Labels are spelt as the forge spells them.
	Labels []string
	// Reviewers are the logins of those who reviewed or approved it, sorted, and without its author.
	Reviewers []string
	// Fixes holds the linked issues, as "#1" and "org/repo#1".
	Fixes []string
	// Commit is the merge or the squash. After a rebase or a fast-forward it is
	// the last commit that landed.
	Commit Hash
	// Head is the last commit of the branch that was merged, and Base the commit that it forked from.
	Head, Base Hash
	// HeadSubject and HeadAuthored, a Unix time, describe Head where the forge may have
	// rebased it without saying what it became. A rebase changes neither.
	HeadSubject  string
	HeadAuthored int64
	// Commits counts those on the branch that was merged.
	Commits int
	// MergedAt is a Unix time.
	MergedAt int64
}
