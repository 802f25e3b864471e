//! Jobs that go room by room.

use super::*;

/// Rooms 1 to 4 in a row, above the corridor, which is room 5.
fn offices() -> Site {
    let walls = [0.0, 3.0, 6.0, 9.0].into_iter().flat_map(|left: f64| {
        [
            rectangle(left, 1.6, left + 1.0, 1.7),
            rectangle(left + 1.9, 1.6, left + 3.0, 1.7),
            rectangle(left - 0.1, 1.6, left, 5.0),
        ]
    });
    Site { outdoors: false, areas: Vec::new(), ..floor(12.0, 5.0, &walls.collect::<Vec<_>>()) }
}

/// The rooms in which a route drives its long working steps, in order.
fn visits(site: &Site, plan: &Plan, robot: usize) -> Vec<usize> {
    let rooms = site.find_rooms().unwrap();
    let own = plan
        .site_routes()
        .iter()
        .filter(|route| route.robot == robot)
        .flat_map(|route| &route.legs);
    let steps = own.filter(|leg| leg.kind.is_working()).flat_map(|leg| leg.points.windows(2));
    let steps =
        steps.map(|ends| Line::new(site.frame.to_metres(ends[0]), site.frame.to_metres(ends[1])));
    let room = |step: Line| rooms.iter().find(|it| geo::Contains::contains(&it.ground, &step));
    let mut visits: Vec<_> =
        steps.filter(|it| it.delta().norm() > 1.5).filter_map(room).map(|it| it.number()).collect();
    visits.dedup();
    visits
}

#[test]
fn each_room_is_finished_before_the_next_along_the_corridor() {
    let site = offices();
    let cover =
        SiteCover::new(0.4).robot(Robot::at(at(1.0, 3.0)).end(crate::End::Anywhere)).rooms(true);
    let mut visits = visits(&site, &cover.run(&site, &quick()).unwrap(), 0);
    assert_eq!(visits.len(), 5, "{visits:?}");
    visits.retain(|&room| room != 5);
    assert_eq!(visits, [1, 2, 3, 4]);
}

#[test]
fn a_chosen_room_comes_first_or_alone() {
    let (site, cover) = (offices(), SiteCover::new(0.4).robot(Robot::at(at(1.0, 3.0))));
    let alone = cover.clone().area("7.5,3").run(&site, &quick()).unwrap();
    assert_eq!(visits(&site, &alone, 0), [3]);
    let first = visits(&site, &cover.area("#3").rooms(true).run(&site, &quick()).unwrap(), 0);
    assert_eq!((first[0], first.len()), (3, 5));
}

#[test]
fn a_fleet_shares_out_whole_rooms() {
    let site = offices();
    let robots = [1.0, 5.0, 11.0].map(|x| Robot::at(at(x, 0.8)));
    let plan = robots
        .into_iter()
        .fold(SiteCover::new(0.4).rooms(true), SiteCover::robot)
        .run(&site, &quick())
        .unwrap();
    let shares = [0, 1, 2].map(|robot| visits(&site, &plan, robot));
    let mut all = shares.concat();
    all.sort();
    assert_eq!(all, [1, 2, 3, 4, 5]);
    assert!(shares.iter().all(|share| (1..=2).contains(&share.len())), "{shares:?}");
}

#[test]
fn robots_share_a_hall_where_one_would_stand_in_the_way_of_the_other() {
    let closet = [rectangle(18.0, 9.9, 18.1, 12.0), rectangle(18.0, 9.9, 19.0, 10.0)];
    let site = Site { outdoors: false, areas: Vec::new(), ..floor(20.0, 12.0, &closet) };
    let job = SiteCover::new(0.6).rooms(true).battery(300.0);
    let job = job.robot(Robot::at(at(3.0, 3.0))).robot(Robot::at(at(4.2, 3.0)));
    let plan = job.run(&site, &quick()).unwrap();
    assert!(warns(&plan, "they share a room"));
    assert!([0, 1].into_iter().all(|robot| visits(&site, &plan, robot).contains(&1)));
}
