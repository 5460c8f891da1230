package io.headcount.cli.demo;

import java.math.BigDecimal;
import java.util.List;

/** The made-up shop: where its customers live, how they reach it and what it sells. */
final class Shop {
  /** A city, its hours ahead of UTC and its share of the visits. */
  record City(String name, double utcOffsetHours, double share) {}

  /** A platform, its share of the customers and the chance that a cart there is paid for. */
  record Platform(String name, double share, double checkout) {}

  record Product(String category, String name, BigDecimal price) {}

  static final List<City> CITIES =
      List.of(
          new City("New York", -5, 0.22),
          new City("London", 0, 0.17),
          new City("Tokyo", 9, 0.16),
          new City("Mumbai", 5.5, 0.13),
          new City("Berlin", 1, 0.10),
          new City("São Paulo", -3, 0.08),
          new City("Seattle", -8, 0.08),
          new City("Sydney", 10, 0.06));

  static final List<Platform> PLATFORMS =
      List.of(
          new Platform("ios", 0.44, 0.46),
          new Platform("android", 0.34, 0.36),
          new Platform("web", 0.22, 0.27));

  /** Neighbours in this list reach many of the same customers. */
  static final List<String> CHANNELS =
      List.of("search", "direct", "email", "push", "social", "video", "referral");

  /** The most wanted first. */
  static final List<Product> PRODUCTS =
      """
      Audio,Wireless earbuds,79.00
      Kitchen,Chef's knife,59.00
      Outdoors,Water bottle,18.50
      Home,Linen sheets,89.00
      Audio,Pocket speaker,34.99
      Kitchen,Cast-iron pan,42.00
      Home,Desk lamp,36.50
      Outdoors,Day pack,54.00
      Kitchen,Coffee grinder,47.90
      Outdoors,Head torch,21.99
      Audio,Studio headphones,149.00
      Home,Wool blanket,64.00
      Home,Scented candle,12.50
      Kitchen,Pour-over kettle,38.00
      Audio,Turntable,199.00
      Outdoors,Rain jacket,98.00
      Kitchen,Oak cutting board,27.00
      Home,Wall clock,29.90
      Outdoors,Hammock,44.00
      Audio,USB microphone,69.00
      Home,Plant pot,14.00
      Kitchen,Salad spinner,16.99
      Outdoors,Camping stove,57.00
      Audio,Clock radio,32.00
      """
          .lines()
          .map(line -> line.split(",", -1))
          .map(cells -> new Product(cells[0], cells[1], new BigDecimal(cells[2])))
          .toList();

  private Shop() {}
}
