package tui

import (
	"cmp"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"

	"mergelog/model"
	"mergelog/model/config"
)

// focus is the part of the screen that keys go to.
type focus uint8

const (
	onList focus = iota
	onQuery
	onDetail
	onPicker
	onActivity
	onHelp
)

// app owns the panes, and routes messages to them.
type app struct {
	source  Source
	desktop desktop
	saved   []config.SavedQuery
	keys    keymap
	theme   *theme
	layout  layout
	focus   focus
	// under is what had the focus before a picker, the chart or the help took it.
	under focus

	loading  loading
	search   search
	list     list
	detail   detail
	picker   picker
	activity activity
	help     pager
	// trail holds the IDs of the merges reached by following links, latest last.
	trail []string
	// trailStart is what had the focus before the first link was followed.
	trailStart focus

	// flash is shown in place of the hints until the next key.
	flash         flashMsg
	askBackground bool
	fatal         error
}

type flashMsg struct {
	text    string
	warning bool
}

func newApp(source Source, opts Options, profile termenv.Profile, d desktop) (*app, error) {
	keys, err := newKeymap(opts.Settings.Keys)
	if err != nil {
		return nil, err
	}
	a := &app{
		source: source, desktop: d, saved: opts.Settings.Queries, keys: keys,
		theme:   newTheme(cmp.Or(opts.Settings.Theme, "auto"), profile),
		loading: loading{span: opts.Range},
		search:  search{noInfer: opts.NoInfer, byDate: opts.ByDate},
		list:    newList(),
		detail:  detail{renderer: &renderer{source: source}},
	}
	a.search.field = newField()
	a.search.set(opts.Query)
	if a.theme.markdown.Custom != "" {
		err = a.theme.markdown.Check()
	}
	return a, err
}

func (a *app) stop() {
	for _, j := range []*job{&a.loading.job, &a.search.job, &a.detail.job, &a.picker.job, &a.activity.job} {
		j.stop()
	}
}

func (a *app) Init() tea.Cmd {
	if a.askBackground {
		return tea.Batch(a.load(a.loading.span), askBackground)
	}
	return a.load(a.loading.span)
}

func (a *app) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	cmd := a.route(msg)
	a.layout.arrange(a.focus == onDetail, a.detail.tab == diffTab)
	a.list.scroll(a.layout.body)
	if a.focus == onHelp {
		a.help.length, a.help.height = len(a.helpLines()), a.layout.body
		a.help.move(0)
	}
	h, row := a.subject()
	return a, tea.Batch(cmd, a.detail.show(h, row, a.list.query, a.theme, a.layout))
}

func (a *app) route(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case jobMsg:
		if !msg.stale() {
			return tea.Batch(a.route(msg.answer), msg.next)
		}
	case tea.WindowSizeMsg:
		a.layout.width, a.layout.height = msg.Width, msg.Height
	case tea.KeyMsg:
		return a.keysPressed(msg)
	case tea.MouseMsg:
		a.mouse(msg)
	case backgroundMsg:
		a.theme = newTheme(map[bool]string{true: "dark", false: "light"}[msg.dark], a.theme.markdown.Profile)
	case flashMsg:
		a.flash = msg
	case model.Progress:
		a.loading.progress = msg
	case *model.History:
		return a.snapshotArrived(msg)
	case loadFailedMsg:
		return a.loadFailed(msg.err)
	case results:
		return a.resultsArrived(msg)
	case page:
		a.detail.pageArrived(msg)
	case optionsMsg:
		return a.optionsArrived(msg)
	case chart:
		a.activity.chartArrived(msg)
	}
	return nil
}

// subject is the merge that the detail pane shows and that keys act on.
func (a *app) subject() (*model.History, model.Row) {
	if n := len(a.trail); n > 0 {
		if row := a.list.history.RowOf(a.trail[n-1]); row != model.NoRow {
			return a.list.history, row
		}
	}
	return a.list.history, a.list.selected()
}

// overlay gives the focus to something that will hand it back.
func (a *app) overlay(f focus) {
	a.under, a.focus = a.focus, f
}

func (a *app) say(message string) { a.flash = flashMsg{text: message} }
