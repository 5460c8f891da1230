package io.headcount.job.connector.format.protobuf;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import com.google.protobuf.WireFormat;
import io.headcount.job.connector.format.typed.WantedFields;
import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which fields of a message type to keep. The plan of a recursive type has cycles. */
final class MessagePlan {
  private static final Set<String> BARE_FILES =
      Set.of("google/protobuf/wrappers.proto", "google/protobuf/struct.proto");

  /** In place of an index: the field is not kept. */
  static final int UNKEPT = -1;

  /** In place of an index: the field may need more than its last value. */
  static final int INVOLVED = -2;

  /** What a message stands for, as in Protobuf's own JSON. */
  enum Shape {
    RECORD,
    TIMESTAMP,
    /** The value of the one field that is set: a wrapper, or a part of a {@code Struct}. */
    BARE,
    /** A key and its value in a map. */
    ENTRY
  }

  /**
   * @param wireType of one value that is not packed
   * @param rivals the indexes of the other fields of its oneof, which it replaces
   * @param symbols an enum's names by their numbers
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared, and read for each event.
  record Field(
      FieldDescriptor descriptor,
      FieldDescriptor.Type type,
      int wireType,
      boolean isRepeated,
      boolean hasPresence,
      byte[] name,
      WantedFields wanted,
      int[] rivals,
      Int2ObjectMap<byte[]> symbols,
      @Nullable MessagePlan message) {}

  private record Place(Descriptor type, WantedFields wanted) {}

  final Shape shape;

  /** The wanted ones, and all that are in a oneof. */
  Field[] fields = {};

  /** Each field's place in {@link #fields}, by its number. */
  private final Int2IntMap indexes = new Int2IntOpenHashMap();

  /** The same by tag, for the usual small numbers. */
  private final int[] byTag = new int[1024];

  private MessagePlan(Descriptor type) {
    indexes.defaultReturnValue(UNKEPT);
    if (type.getOptions().getMapEntry()) {
      shape = Shape.ENTRY;
    } else if (type.getFullName().equals("google.protobuf.Timestamp")) {
      shape = Shape.TIMESTAMP;
    } else {
      shape = BARE_FILES.contains(type.getFile().getName()) ? Shape.BARE : Shape.RECORD;
    }
  }

  int indexOf(int number) {
    return indexes.get(number);
  }

  /** The index of the single scalar, in no oneof, that has this tag. Else one of the two above. */
  int indexOfPlain(int tag) {
    return tag >= 0 && tag < byTag.length ? byTag[tag] : INVOLVED;
  }

  private int findPlain(int tag) {
    int index = indexOf(WireFormat.getTagFieldNumber(tag));
    if (index == UNKEPT) {
      return index;
    }
    Field field = fields[index];
    boolean isAlone = !field.isRepeated && field.message == null && field.rivals.length == 0;
    return isAlone && field.wireType == WireFormat.getTagWireType(tag) ? index : INVOLVED;
  }

  static MessagePlan of(Descriptor type, WantedFields wanted) {
    return of(type, wanted, new HashMap<>());
  }

  private static MessagePlan of(
      Descriptor type, WantedFields wanted, Map<Place, MessagePlan> made) {
    MessagePlan plan = made.get(new Place(type, wanted));
    if (plan != null) {
      return plan;
    }
    plan = new MessagePlan(type);
    made.put(new Place(type, wanted), plan);
    List<FieldDescriptor> kept = new ArrayList<>();
    List<WantedFields> places = new ArrayList<>();
    for (FieldDescriptor field : type.getFields()) {
      WantedFields place =
          switch (plan.shape) {
            case RECORD -> wanted.field(field.getName());
            case BARE -> wanted;
            case TIMESTAMP, ENTRY -> WantedFields.ALL;
          };
      if (place != WantedFields.NONE || field.getRealContainingOneof() != null) {
        plan.indexes.put(field.getNumber(), kept.size());
        kept.add(field);
        places.add(place);
      }
    }
    plan.fields = new Field[kept.size()];
    for (int i = 0; i < kept.size(); i++) {
      plan.fields[i] = field(kept.get(i), places.get(i), kept, made);
    }
    Arrays.setAll(plan.byTag, plan::findPlain);
    return plan;
  }

  private static Field field(
      FieldDescriptor field,
      WantedFields wanted,
      List<FieldDescriptor> kept,
      Map<Place, MessagePlan> made) {
    WantedFields each =
        field.isMapField() ? wanted.values() : field.isRepeated() ? wanted.elements() : wanted;
    OneofDescriptor oneof = field.getRealContainingOneof();
    List<FieldDescriptor> members = oneof == null ? List.of() : oneof.getFields();
    Int2ObjectMap<byte[]> symbols = new Int2ObjectOpenHashMap<>();
    if (field.getType() == FieldDescriptor.Type.ENUM) {
      for (var value : field.getEnumType().getValues()) {
        symbols.putIfAbsent(value.getNumber(), value.getName().getBytes(UTF_8));
      }
    }
    boolean isMessage = field.getJavaType() == FieldDescriptor.JavaType.MESSAGE;
    return new Field(
        field,
        field.getType(),
        field.getLiteType().getWireType(),
        field.isRepeated(),
        field.hasPresence(),
        field.getName().getBytes(UTF_8),
        wanted,
        members.stream().filter(other -> !other.equals(field)).mapToInt(kept::indexOf).toArray(),
        symbols,
        isMessage ? of(field.getMessageType(), each, made) : null);
  }
}
