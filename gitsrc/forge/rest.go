package forge

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/url"
	"strconv"
	"strings"

	"mergelog/model/text"
)

// numbered reads a list that is cut into numbered pages. Its cursor is the query of the next page's URL.
type numbered struct {
	*client
	endpoint, sizeName, totalHeader string
	// largest falls to the size at which the server is seen to cap a page.
	largest int
	// askTotal, if set, gets the length of the list where a page leaves it out.
	askTotal func(context.Context) (total int, known bool, err error)
}

// listItem is an item of such a list.
type listItem interface{ entry() entry }

// readNumbered reads the page that the request's cursor names, or else the first page of the query.
func readNumbered[T listItem](ctx context.Context, n *numbered, query url.Values, want pageRequest) (page, error) {
	n.largest = cmp.Or(want.largest, n.largest)
	query.Set(n.sizeName, strconv.Itoa(n.largest))
	saved, _ := url.ParseQuery(want.cursor)
	maps.Copy(query, saved)
	if want.cursor == "" || query.Has("page") {
		n.resize(query, want.size)
	}
	r, err := n.send(ctx, n.endpoint+"?"+query.Encode(), nil)
	var items list[T]
	if err == nil {
		err = n.decode(r, &items)
	}
	if err != nil {
		return page{}, err
	}
	total := r.header.Get(n.totalHeader)
	p := page{now: r.now(), total: number(total), counted: total == "0" || number(total) > 0}
	for _, item := range items {
		if e := item.entry(); e.Number > 0 {
			p.entries, p.repository = append(p.entries, e), cmp.Or(p.repository, e.repository)
		} else {
			p.withheld++
		}
	}
	next, err := n.next(r, query)
	if err != nil {
		return page{}, err
	}
	at, size := number(query.Get("page")), number(query.Get(n.sizeName))
	// Without a total, a pull request that slips back from one page to another would be missed.
	if severalPages := next != nil || at > 1; !p.counted && severalPages && n.askTotal != nil {
		p.total, p.counted, err = n.askTotal(ctx)
		if err != nil {
			return page{}, err
		}
		if !p.counted {
			n.askTotal = nil
		}
	}
	if next != nil && 0 < len(items) && len(items) < size {
		n.largest, size = len(items), len(items)
		next.Set(n.sizeName, strconv.Itoa(size))
	}
	// When pull requests leave the list, as reopened ones do, others slip back onto pages that have been read.
	if lost := want.total - p.total; lost > 0 && p.total > 0 && at > 1 {
		next = maps.Clone(query)
		next.Set("page", strconv.Itoa(max(1, at-1-(lost-1)/size)))
	}
	p.next, p.largest = next.Encode(), n.largest
	return p, nil
}

// resize makes the page as large as is allowed, while it starts at the same item.
func (n *numbered) resize(query url.Values, allowed int) {
	before := max(0, number(query.Get("page"))-1) * number(query.Get(n.sizeName))
	size := min(allowed, n.largest)
	for before%size != 0 || n.largest%size != 0 {
		size--
	}
	query.Set(n.sizeName, strconv.Itoa(size))
	query.Set("page", strconv.Itoa(before/size+1))
}

var nextLink = text.Pattern(`<([^>]*)>[^<]*;\s*rel="?next\b`)

// next returns the next page's query, or nil. Only that much of a link is
// used, so that no link can lead a request away from the endpoint.
func (n *numbered) next(r reply, query url.Values) (url.Values, error) {
	next := maps.Clone(query)
	found := nextLink().FindStringSubmatch(strings.Join(r.header.Values("Link"), ","))
	if found == nil {
		if following := r.header.Get("X-Next-Page"); following != "" {
			next.Set("page", following)
			return next, nil
		}
		return nil, nil
	}
	link, err := n.api.Parse(found[1])
	link = cmp.Or(link, new(url.URL))
	switch following := link.Query().Get("page"); {
	case err == nil && n.serves(link) && link.RawQuery != "":
		return link.Query(), nil
	case number(following) == number(query.Get("page"))+1:
		// A server behind a proxy or a tunnel writes its links with another name for itself.
		next.Set("page", following)
		return next, nil
	}
	return nil, fmt.Errorf("%s puts its next page on another host, %s, which is not followed; if that is its address, make it the forge's api", n.api.Host, n.quote(link.Host))
}

// number is 0 for anything but a count.
func number(s string) int {
	n, err := strconv.ParseUint(s, 10, 24)
	if err != nil {
		return 0
	}
	return int(n)
}

// readExtraList reads up to that many pages of a list that a sync can do without. address ends in its query.
func readExtraList[T any](ctx context.Context, n *numbered, address string, pages int) (all []T, err error) {
	if !strings.HasSuffix(address, "?") {
		address += "&"
	}
	for at := 1; at <= pages; at++ {
		var some list[T]
		r, err := n.getExtra(ctx, fmt.Sprintf("%s%s=%d&page=%d", address, n.sizeName, n.largest, at), &some)
		if err != nil {
			return nil, err
		}
		all = append(all, some...)
		// Gitea gives some lists a total and no link.
		hasNext := nextLink().MatchString(r.header.Get("Link")) || r.header.Get("X-Next-Page") != "" || len(all) < number(r.header.Get(n.totalHeader))
		if len(some) == 0 || !hasNext {
			break
		}
	}
	return all, nil
}
