package forge

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"mergelog/model"
	"mergelog/model/text"
)

type gitLab struct{ numbered }

func newGitLab(c *client) lister {
	endpoint := c.api.String() + "/projects/" + url.PathEscape(c.Path) + "/merge_requests"
	return &gitLab{numbered: numbered{c, endpoint, "per_page", "X-Total", fullPage}}
}

func (g *gitLab) page(ctx context.Context, want pageRequest) (page, error) {
	query := url.Values{"state": {"merged"}, "order_by": {"created_at"}, "sort": {"desc"}}
	if want.byUpdate {
		query.Set("order_by", "updated_at")
	}
	return readNumbered[mergeRequest](ctx, &g.numbered, query, want)
}

type mergeRequest struct {
	IID                            int
	Title, Description, State, SHA string

	Author       gitLabUser
	ProjectID    int64 `json:"project_id"`
	Milestone    struct{ Title string }
	Labels       list[string]
	URL          string `json:"web_url"`
	Source       string `json:"source_branch"`
	Target       string `json:"target_branch"`
	MergeCommit  string `json:"merge_commit_sha"`
	SquashCommit string `json:"squash_commit_sha"`
	MergedAt     string `json:"merged_at"`
	UpdatedAt    string `json:"updated_at"`
}

func (m mergeRequest) entry() entry {
	p := model.Pull{
		Number: m.IID, Title: m.Title, Body: m.Description, Login: m.Author.login(), Milestone: m.Milestone.Title, URL: m.URL,
		Branch: m.Source, Into: m.Target, Labels: m.Labels, MergedAt: unix(m.MergedAt),
		Commit: hash(cmp.Or(m.MergeCommit, m.SquashCommit, m.SHA)), Head: hash(m.SHA),
	}
	return entry{
		Pull: p, merged: cmp.Or(m.State, "merged") == "merged", updated: unix(m.UpdatedAt),
		account: m.Author.ID.String(), repository: id(m.ProjectID),
	}
}

type gitLabUser struct {
	// Only REST is asked for the id.
	ID             json.Number
	Username, Name string
}

var ghostName = text.Pattern(`^ghost\d+$`)

// login is empty for the Ghost User, which inherits the work of deleted accounts.
// Where a person had its username first, as on gitlab.com, it has a number added.
func (u gitLabUser) login() string {
	numberedGhost := ghostName().MatchString(u.Username) && slices.Contains([]string{"", "Ghost User", "Ghost"}, u.Name)
	if u.Username == "ghost" || numberedGhost {
		return ""
	}
	return u.Username
}

// gitLabRequests is what GraphQL tells of many merge requests at once, where REST takes a request for each.
type gitLabRequests struct {
	Count *int
	Nodes list[gitLabNode]
}

type gitLabNode struct {
	IID         string
	CommitCount int
	ApprovedBy  connection[gitLabUser]
}

// ask queries the project's merge requests. A server that refuses GraphQL gives nothing.
func (g *gitLab) ask(ctx context.Context, filter, fields string) (found gitLabRequests, err error) {
	query := fmt.Sprintf(`{ project(fullPath: %q) { mergeRequests(%s) { %s } } }`, g.Path, filter, fields)
	address := strings.TrimSuffix(g.api.String(), "/v4") + "/graphql?" + url.Values{"query": {query}}.Encode()
	err = g.retry(ctx, func() error {
		var answer struct {
			Data *struct {
				Project struct{ MergeRequests gitLabRequests }
			}
			Errors list[struct{ Message string }]
		}
		if _, err := g.tryExtra(ctx, address, &answer); err != nil {
			return err
		}
		for _, e := range answer.Errors {
			// A query that the server does not understand has no data, and would fail again.
			if answer.Data != nil || mayPassNextTime().MatchString(e.Message) {
				return setback{fmt.Errorf("%s could not answer (%s)", g.api.Host, g.quote(e.Message))}
			}
		}
		if answer.Data != nil {
			found = answer.Data.Project.MergeRequests
		}
		return nil
	})
	return found, err
}

var mayPassNextTime = text.Pattern(`(?i)timeout|timed out|internal server error`)

// askAbout returns the nodes of those merge requests, by number.
func (g *gitLab) askAbout(ctx context.Context, numbers []int, fields string) (map[int]gitLabNode, error) {
	if len(numbers) == 0 {
		return nil, nil
	}
	var iids []string
	for _, n := range numbers {
		iids = append(iids, strconv.Quote(strconv.Itoa(n)))
	}
	found, err := g.ask(ctx, fmt.Sprintf("iids: [%s], first: %d", strings.Join(iids, ","), len(iids)), "nodes { iid "+fields+" }")
	nodes := map[int]gitLabNode{}
	for _, node := range found.Nodes {
		nodes[number(node.IID)] = node
	}
	return nodes, err
}

// total is for a project of over 10,000 merge requests, whose pages leave it out.
func (g *gitLab) total(ctx context.Context) (int, bool, error) {
	found, err := g.ask(ctx, "state: merged", "count")
	if found.Count == nil {
		return 0, false, err
	}
	return *found.Count, true, err
}

// count asks how many commits each fast-forward landed. Without an answer, each keeps its last commit.
func (g *gitLab) count(ctx context.Context, pulls []*model.Pull) error {
	var forwarded []int
	for _, p := range pulls {
		if p.Commit == p.Head {
			forwarded = append(forwarded, p.Number)
		}
	}
	nodes, err := g.askAbout(ctx, forwarded, "commitCount")
	for _, p := range pulls {
		if p.Commit == p.Head {
			p.Commits = nodes[p.Number].CommitCount
		}
	}
	return err
}

// batch keeps a query's complexity, which grows with the number of nodes, within GitLab's limit.
func (g *gitLab) batch() int { return 50 }

// details takes those who approved for the reviewers. The list's "reviewers" were only asked to.
func (g *gitLab) details(ctx context.Context, entries []*entry) error {
	var numbers []int
	for _, e := range entries {
		numbers = append(numbers, e.Number)
	}
	nodes, err := g.askAbout(ctx, numbers, "approvedBy { nodes { username name } }")
	if err != nil {
		return err
	}
	for _, e := range entries {
		if node, ok := nodes[e.Number]; ok {
			e.Reviewers = nil
			for _, user := range node.ApprovedBy.Nodes {
				e.Reviewers = append(e.Reviewers, user.login())
			}
		}
		if e.rebased {
			if err := g.describeHead(ctx, &e.Pull); err != nil {
				return err
			}
		}
		e.detailed = true
	}
	return nil
}

// describeHead reads what a rebase keeps of a merge request's last commit, which is listed first.
func (g *gitLab) describeHead(ctx context.Context, p *model.Pull) error {
	var commits list[struct {
		Message, Title string
		AuthoredDate   string `json:"authored_date"`
	}]
	_, err := g.getExtra(ctx, fmt.Sprintf("%s/%d/commits?per_page=1", g.endpoint, p.Number), &commits)
	if len(commits) > 0 {
		// GitLab shortens a long title.
		head := model.Commit{Message: cmp.Or(commits[0].Message, commits[0].Title)}
		p.HeadSubject, p.HeadAuthored = head.Subject(), unix(commits[0].AuthoredDate)
	}
	return err
}
