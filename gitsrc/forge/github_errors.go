package forge

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// gitHubError is one of the errors that a reply can hold beside its data.
type gitHubError struct {
	Type, Message string
	// Path leads to what failed, by names and indexes: repository, pullRequests, nodes, 7, mergeCommit.
	Path list[json.RawMessage]
}

// The places in a Path of a pull request's index in its page, and of its field.
const nodeStep, fieldStep = 3, 4

func (e gitHubError) isRateLimit() bool {
	return strings.HasPrefix(e.Type, "RATE_LIMIT") || e.Type != "NOT_FOUND" && speaksOfRateLimit(e.Message)
}

func (e gitHubError) isRefusal() bool {
	return e.Type == "FORBIDDEN" || e.Type == "INSUFFICIENT_SCOPES"
}

// mayPass is false of a refusal, and of a query that the server does not understand, whose path starts at "query".
func (e gitHubError) mayPass() bool {
	isInvalid := len(e.Path) > 0 && strings.HasPrefix(string(e.Path[0]), `"query`)
	return !e.isRefusal() && !isInvalid
}

func (e gitHubError) isTooWide() bool { return e.Type == "RESOURCE_LIMITS_EXCEEDED" }

// hidesOneIssue is true of a linked issue in a repository that the token may not read, which no later sync would get.
func (e gitHubError) hidesOneIssue() bool {
	inLinkedIssue := len(e.Path) > fieldStep+2 && string(e.Path[fieldStep]) == `"closingIssuesReferences"`
	return inLinkedIssue && (e.isRefusal() || e.Type == "NOT_FOUND")
}

// gitHubErrors may be very many: a page that is too wide has an error for each of its fields.
type gitHubErrors []gitHubError

// UnmarshalJSON keeps the first maxErrors, and marks a list that was longer with an error that touches every node.
func (all *gitHubErrors) UnmarshalJSON(data []byte) error {
	const maxErrors = 500
	// The decoder skips what an array has no room for.
	var first [maxErrors + 1]*gitHubError
	if err := json.Unmarshal(data, &first); err != nil {
		return err
	}
	if first[maxErrors] != nil {
		first[maxErrors].Path = nil
	}
	for _, e := range first {
		if e != nil {
			*all = append(*all, *e)
		}
	}
	return nil
}

func (all gitHubErrors) thatMatter() gitHubErrors {
	return slices.DeleteFunc(slices.Clone(all), gitHubError.hidesOneIssue)
}

// touch reports whether some error may have nulled a part of the node at that index. One that names no node may have.
func (all gitHubErrors) touch(index int) bool {
	return slices.ContainsFunc(all, func(e gitHubError) bool {
		return len(e.Path) <= nodeStep || string(e.Path[nodeStep]) == strconv.Itoa(index)
	})
}
